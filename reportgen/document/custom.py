"""Counsel's folder: passages, outlines and authorities that replace the standard ones. It mirrors templates/."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any, get_args

from reportgen.document.authorities import Authorities, read_authorities
from reportgen.document.plan import Plan, read_plan
from reportgen.document.source import Source
from reportgen.document.wording import SLOT, Wording, flatten, standard_passages
from reportgen.errors import InputError, suggestion
from reportgen.study.model import Kind, Study

_AUTHORITIES = "authorities.toml"
_CITE = re.compile(r"\]\(cite:(?:(\w+)\.)?([^)]*)\)")
# These are printed as they stand, so they cannot take a setting's words as slots.
_UNFILLED = ("terms.employment.", "terms.admissions.", "terms.labels.", "page.", "report.labels.")


@dataclass(frozen=True, slots=True)
class Templates:
    """What a report is built from. `replaced` names each passage by its key, and an outline or table by its file."""

    passages: Mapping[str, str]
    plan: Plan
    authorities: Authorities
    replaced: tuple[str, ...]
    files: tuple[Path, ...]


def wording_for(study: Study) -> Wording:
    return Wording(templates_for(study).passages, study.setting)


def templates_for(study: Study) -> Templates:
    """The standard templates, with those of the study's folder in their place. Every file there is checked."""
    paths = _paths(study.templates) if study.templates else {}
    own = {name: Source.read(path) for name, path in paths.items()}
    plans = {name: read_plan(source) for name, source in own.items() if name.startswith("outlines/")}
    passages = _passages({Path(name).stem: source for name, source in own.items() if name.startswith("wording/")})
    outline = f"outlines/{study.kind}.toml"
    standard = files("reportgen.templates")
    in_use = {**standard_passages(), **passages}
    references = [key for key in in_use if ".references." in key]
    return Templates(
        passages=in_use,
        plan=plans.get(outline) or read_plan(Source.read(standard / outline)),
        authorities=read_authorities(own.get(_AUTHORITIES) or Source.read(standard / _AUTHORITIES), references),
        replaced=(*sorted(passages), *(name for name in (outline, _AUTHORITIES) if name in own)),
        files=tuple(path for name, path in paths.items() if name == outline or name not in plans),
    )


def _paths(folder: Path) -> dict[str, Path]:
    known = [
        _AUTHORITIES,
        *(f"outlines/{kind}.toml" for kind in get_args(Kind.__value__)),
        *sorted({f"wording/{key.partition('.')[0]}.toml" for key in standard_passages()}),
    ]
    found = [path for pattern in ("*.toml", "*/*.toml") for path in folder.glob(pattern, case_sensitive=False)]
    paths = {path.relative_to(folder).as_posix(): path for path in sorted(found) if not path.name.startswith(".")}
    if not paths:
        raise InputError(
            f"templates: {folder} is not a folder with anything to use. "
            f"It should hold wording/NAME.toml, outlines/KIND.toml or {_AUTHORITIES}."
        )
    for name, path in paths.items():
        if name not in known:
            raise InputError(f"{path} replaces no template. {suggestion(name, known)}")
    return paths


def _passages(sources: Mapping[str, Source]) -> dict[str, str]:
    """The passages that differ from the standard ones."""
    standard = standard_passages()
    given = {key: passage for name, source in sources.items() for key, passage in flatten(source.values, name)}
    passages = {**standard, **given}
    for key, passage in given.items():
        name, _, within = key.partition(".")
        if problem := next(_problems(key, passage, passages), None):
            raise sources[name].fault(within, problem)
    return {key: passage for key, passage in given.items() if passage != standard.get(key)}


def _problems(key: str, passage: Any, passages: Mapping[str, str]) -> Iterator[str]:
    standard = standard_passages()
    file, _, name = key.partition(".")
    if key not in standard and not name.startswith("references."):
        names = (other.partition(".")[2] for other in standard if other.startswith(f"{file}."))
        yield f'"{name}" is not a passage. {suggestion(name, names)}'
    if passage == standard.get(key):
        return
    if not isinstance(passage, str) or not passage.strip():
        yield f'"{name}" must be text in quotes. A passage can be reworded, but not removed.'
    slots = _slots(key)
    for slot in SLOT.findall(passage):
        if (slot if key.startswith(_UNFILLED) else slot.lower()) not in slots:
            yield f'"{name}" has no slot {{{slot}}}. {suggestion(slot, slots) or "It takes none."}'
    if key.startswith("report.labels.") and "number" in slots and "{number}" not in passage:
        yield f'"{name}" must keep {{number}}, which tells one exhibit from another.'
    if key == "page.months" and passage.count(",") != standard[key].count(","):
        yield f'"{name}" must list the twelve months, with commas between them.'
    if re.search("[{}]", SLOT.sub("", passage)):
        yield f'"{name}" has a brace that is not part of a slot. Write a slot as {{name}}, with no spaces.'
    for other, work in _CITE.findall(passage):
        if f"{other or file}.references.{work}" not in passages:
            yield f'"{name}" cites "{work}", which is not under [references] in wording/{other or file}.toml.'


def _slots(key: str) -> list[str]:
    standard = standard_passages()
    slots = [slot.lower() for slot in SLOT.findall(standard.get(key, ""))]
    terms = [other.rpartition(".")[2] for other in standard if other.startswith("terms.employment.")]
    return slots if key.startswith(_UNFILLED) else slots + terms

"""An outline file: which parts of a report stand under which headings."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Literal, get_args

from pydantic import StringConstraints

from reportgen.document.blocks import Topic
from reportgen.document.checklist import HEADINGS, SECTION_15B
from reportgen.document.source import Location, Source
from reportgen.errors import suggestion
from reportgen.study.base import Model

TOPICS: tuple[str, ...] = get_args(Topic.__value__)
# Any topic may hold a caveat, so an outline can move them but not leave them out.
REQUIRED = (*(topic for topic in TOPICS if topic != "next_steps"), "references", "authorities")
PARTS = (
    *TOPICS,
    *("references", "authorities", "figures", "status", "checklist", "expert", "signature", "text"),
    *(f"text.{heading}" for heading in HEADINGS),
)


class Entry(Model):
    title: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
    admissions_title: str | None = None
    text: str = ""
    include: tuple[str, ...] = ()
    numbering: Literal["number", "letter", "none"] = "number"
    chapter: tuple[Entry, ...] = ()


class Plan(Model):
    cover: bool = False
    contents_after: int = 0
    chapter: tuple[Entry, ...]

    def includes(self) -> list[str]:
        return [name for name, _ in _includes(self.chapter, ())]


def read_plan(source: Source) -> Plan:
    plan = source.checked(Plan, [*Plan.model_fields, *Entry.model_fields])
    seen: dict[str, Location] = {}
    for name, location in _includes(plan.chapter, ()):
        if name not in PARTS:
            raise source.fault(location, f'"{name}" is not a part of a report. {suggestion(name, PARTS)}')
        if name in seen:
            raise source.fault(location, f'"{name}" is included twice.')
        seen[name] = location
    if dropped := [f'"{name}"' for name in REQUIRED if name not in seen]:
        problem = (
            f"no chapter includes {', '.join(dropped)}. An outline may move findings and caveats, but not drop them."
        )
        raise source.fault(["chapter"], problem)
    if "status" in seen and "checklist" not in seen:
        raise source.fault(seen["status"], '"status" refers to the checklist, so a chapter must include "checklist".')
    if "text" in seen and any(f"text.{heading}" in seen for heading in SECTION_15B):
        raise source.fault(seen["text"], '"text" is all of the author\'s text, so it cannot also be placed by heading.')
    if not 0 <= plan.contents_after <= len(plan.chapter):
        raise source.fault(["contents_after"], f"contents_after must be from 0 to {len(plan.chapter)}.")
    return plan


def _includes(entries: Sequence[Entry], above: Location) -> Iterator[tuple[str, Location]]:
    for at, entry in enumerate(entries):
        here = (*above, "chapter", at)
        yield from ((name, (*here, "include")) for name in entry.include)
        yield from _includes(entry.chapter, here)

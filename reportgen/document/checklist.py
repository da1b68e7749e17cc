"""What Section 15B and Rule 26(a)(2)(B) ask for, and which of it a study holds. It imports nothing numerical."""

import textwrap
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from reportgen.document import markdown
from reportgen.document.blocks import Block, Callout, Column, Paragraph, Ref, Row, Table, Text, sentences
from reportgen.document.numbers import count
from reportgen.document.wording import Wording, standard_passages
from reportgen.study.model import Setting, Study

_TABLE = "checklist"


@dataclass(frozen=True, slots=True)
class Item:
    """The author writes it under `key` in `[text]`, unless it is one that only an analysis can supply."""

    key: str
    essential: bool = True
    analysed: Callable[[Study], bool] | None = None


def _predicts(study: Study) -> bool:
    return bool(study.summary or (study.score and study.criterion))


def _selects(study: Study) -> bool:
    return bool(study.decision) or any(score.cut is not None for score in study.score)


SECTION_15B = {
    "user": (Item("dates"), Item("interval")),
    "problem": (Item("problem", essential=False),),
    "job_analysis": (Item("job_analysis"), Item("work_behaviors"), Item("job_grouping")),
    "job_titles": (Item("job_titles", essential=False),),
    "criteria": (Item("criteria"), Item("criterion_forms"), Item("criterion_bias")),
    "sample": (Item("sample_selection"), Item("group_sizes", analysed=lambda _: True)),
    "procedure": (Item("procedure"), Item("publisher")),
    "results": (Item("statistics", analysed=_predicts), Item("fairness", analysed=_predicts), Item("other_analyses")),
    "alternatives": (Item("alternatives"),),
    "uses": (Item("uses"), Item("rates", analysed=_selects), Item("weighting"), Item("cut_score")),
    "source_data": (Item("source_data", essential=False),),
    "contact": (Item("contact"),),
    "accuracy": (Item("accuracy", essential=False),),
}
RULE_26 = {
    key: (Item(key),) for key in ("opinions", "considered", "exhibits", "qualifications", "testimony", "compensation")
}
HEADINGS = SECTION_15B | RULE_26
_PLACES = dict(zip(HEADINGS, [*map(str, range(1, 14)), "i", "ii", "iii", "iv", "v", "vi"], strict=True))


def gaps(study: Study) -> list[str]:
    """One line for each item that the compliance kind would show as missing."""
    say = Wording(standard_passages(), study.setting)
    return [
        say.plain(
            f"checklist.line.{'analysis' if item.analysed else 'essential' if item.essential else 'other'}",
            place=_place(heading, say),
            item=_phrase(item, "asks", say),
            key=item.key,
        )
        for heading in HEADINGS
        for item in _missing(heading, study)
    ]


def blanks(setting: Setting = "employment") -> str:
    """A `[text]` table with every key, all commented out."""
    say = Wording(standard_passages(), setting)
    lines = [*textwrap.wrap(say.plain("checklist.blanks.intro"), 110), "[text]"]
    for heading, items in HEADINGS.items():
        if heading == "opinions":
            lines += ["", f"expert_report = true  # {say.plain('checklist.blanks.expert')}"]
        for item in items:
            if not item.analysed:
                passage = f"checklist.blanks.{'essential' if item.essential else 'other'}"
                hint = say.plain(passage, place=_place(heading, say), item=_phrase(item, "asks", say))
                lines.append(f'{item.key} = ""  # {hint}')
    return "".join(f"# {line}\n" if line else "#\n" for line in lines)


def under(heading: str, study: Study, say: Wording) -> list[Block]:
    """What the author wrote under a heading, then what is missing from it."""
    items = HEADINGS[heading]
    found = written(items, study, say, labelled=len(items) > 1)
    if missing := _missing(heading, study):
        level = "expert" if heading in RULE_26 else "essential" if missing[0].essential else "other"
        asked = [say("checklist.gap.item", item=_phrase(item, "asks", say)) for item in missing]
        found.append(Callout("open", say(f"checklist.gap.{level}"), sentences(*asked)))
    return found


def written(items: Iterable[Item], study: Study, say: Wording, labelled: bool = True) -> list[Block]:
    found: list[Block] = []
    for item in items:
        name = _phrase(item, "name", say)
        if not (blocks := markdown.blocks(_words(item, study), f"text-{item.key}", name)):
            continue
        first, rest = (blocks[0].text, blocks[1:]) if isinstance(blocks[0], Paragraph) else ((), blocks)
        tables = [Ref(block.key) for block in rest if isinstance(block, Table)]
        opening = sentences(
            say("checklist.label", name=name) if labelled else (),
            first,
            say("checklist.see", tables=say.listing(tables)) if tables else (),
        )
        found += [Paragraph(opening), *rest] if opening else rest
    return found


def status(study: Study, say: Wording) -> Paragraph:
    """For page one: how the report is organized, and how much is missing."""
    essential = [item for items in SECTION_15B.values() for item in items if item.essential]
    missing = sum(not _present(item, study) for item in essential)
    texts = [
        say(f"checklist.frame.{study.setting}"),
        say(
            f"checklist.status.{'incomplete' if missing else 'complete'}",
            missing=count(missing),
            total=count(len(essential)),
            table=Ref(_TABLE),
        ),
    ]
    if lacking := sum(len(_missing(heading, study)) for heading in RULE_26):
        texts.append(say("checklist.status.expert", missing=count(lacking)))
    return Paragraph(sentences(*texts))


def table(study: Study, say: Wording) -> list[Block]:
    rows = []
    for heading, items in HEADINGS.items():
        if heading in SECTION_15B or study.text.expert_report:
            rows += [_row(heading, item, study, say) for item in items]
    widths = {"place": 1.35, "item": 6, "essential": 1.05, "status": 1.6}
    columns = [Column(say(f"checklist.columns.{name}"), False, width) for name, width in widths.items()]
    return [
        Paragraph(say("checklist.intro", table=Ref(_TABLE))),
        Table(_TABLE, say("checklist.caption"), columns, rows, say("checklist.note")),
    ]


def _row(heading: str, item: Item, study: Study, say: Wording) -> Row:
    state = "missing" if not _present(item, study) else "analysed" if item.analysed else "written"
    essential = say(f"checklist.cells.{'yes' if item.essential else 'no'}")
    return Row([_place(heading, say), _phrase(item, "name", say), essential, say(f"checklist.cells.{state}")])


def _words(item: Item, study: Study) -> str:
    return "" if item.analysed else str(getattr(study.text, item.key))


def _present(item: Item, study: Study) -> bool:
    return item.analysed(study) if item.analysed else bool(_words(item, study).strip())


def _missing(heading: str, study: Study) -> list[Item]:
    asked = heading in SECTION_15B or study.text.expert_report
    return [item for item in HEADINGS[heading] if asked and not _present(item, study)]


def _place(heading: str, say: Wording) -> Text:
    return say(f"checklist.place.{'expert' if heading in RULE_26 else 'guidelines'}", number=_PLACES[heading])


def _phrase(item: Item, field: str, say: Wording) -> Text:
    """The item's name, or what it asks for. A setting with no jobs has its own words for some."""
    own = f"checklist.{say.setting}.{item.key}.{field}"
    return say(own if own in say.passages else f"checklist.items.{item.key}.{field}")

"""The parts that an outline can include: the analyses' sections by topic, and what belongs to the report as a whole."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from reportgen.document import checklist
from reportgen.document.blocks import Block, Bullets, Chapter, Figure, Paragraph, Ref, Section, Span, Text, plain
from reportgen.document.plan import TOPICS
from reportgen.document.walk import blocks_in, texts_in
from reportgen.document.wording import Wording
from reportgen.study.model import Study

# A part is a chapter with no title: its blocks run on, and its chapters become subsections.
type Parts = dict[str, Chapter]

_ILLUSTRATED = ("prediction", "impact", "items")
_MOST_LIFTED = 2  # from each topic
_LINE = "_" * 44


def part(blocks: Sequence[Block] = (), chapters: Sequence[Chapter] = ()) -> Chapter:
    return Chapter("", "", (), blocks, chapters)


def joined(title: Text, pieces: Iterable[Chapter]) -> Chapter:
    """The pieces under one title. Those with a title of their own become subsections, unless they are empty."""
    blocks: list[Block] = []
    below: list[Chapter] = []
    for piece in pieces:
        if not piece.title:
            blocks += piece.blocks
            below += piece.chapters
        elif piece.blocks or piece.chapters:
            below.append(piece)
    return Chapter("", "", title, blocks, below)


def gather(sections: Sequence[Section], study: Study, say: Wording) -> Parts:
    """Every part but the lifted figures, the authorities and the references, which depend on the others."""
    parts = {topic: joined((), (_chapter(s) for s in sections if s.topic == topic)) for topic in TOPICS}
    limits = ["legal", f"law_{study.setting}", "data", "scope", *(["made_up"] if study.made_up else [])]
    parts["limits"] = _merged(parts["limits"], [say(f"report.limits.{name}") for name in limits])
    parts["next_steps"] = _merged(parts["next_steps"], [say("report.next_steps.counsel")], ordered=True)
    parts["findings"] = joined((), [parts["findings"], part([Paragraph(say("report.findings.close"))])])
    return parts | {"signature": part(_signature(study, say))}


def authors(name: str, study: Study, say: Wording) -> Chapter:
    """A part that comes from `[text]`."""
    match name.split("."):
        case ["text", heading]:
            return part(checklist.under(heading, study, say))
        case ["text"]:
            items = [item for items in checklist.SECTION_15B.values() for item in items]
            return part(checklist.written(items, study, say))
        case ["status"]:
            return part([checklist.status(study, say)])
        case ["checklist"]:
            return part(checklist.table(study, say))
        case ["expert"] if study.text.expert_report:
            return part([Paragraph(say("report.expert"))])
    return part()


def with_figures_lifted(parts: Parts, say: Wording) -> Parts:
    """Moves each topic's featured figures, or else its first, into the part `figures`."""
    lifted: list[Figure] = []
    for topic in dict.fromkeys([*_ILLUSTRATED, *TOPICS[1:]]):
        figures = [block for block in blocks_in([parts[topic]]) if isinstance(block, Figure)]
        featured = [figure for figure in figures if figure.featured]
        lifted += featured[:_MOST_LIFTED] or (figures[:1] if topic in _ILLUSTRATED else [])
    if not lifted:
        return parts
    keys = [figure.key for figure in lifted]
    intro = Paragraph(say("report.figures", figures=say.listing([Ref(key) for key in keys])))
    return {name: _without(piece, keys) for name, piece in parts.items()} | {"figures": part([intro, *lifted])}


def references(parts: Iterable[Chapter], say: Wording) -> Chapter:
    # Two analyses may each hold an entry for one work.
    entries = {plain(entry): entry for entry in map(say, sorted(set(cited(parts))))}
    return part([Paragraph(entries[words]) for words in sorted(entries, key=str.casefold)])


def _chapter(section: Section) -> Chapter:
    return joined(section.title or (), [part(section.blocks), *map(_chapter, section.sections)])


def _merged(piece: Chapter, general: Sequence[Text], ordered: bool = False) -> Chapter:
    """The analyses' lists as one, with no item twice, and then what holds for every report."""
    items = [item for block in piece.blocks if isinstance(block, Bullets) for item in block.items]
    others = [block for block in piece.blocks if not isinstance(block, Bullets)]
    return replace(piece, blocks=[*others, Bullets(list(dict.fromkeys([*items, *general])), ordered)])


def _signature(study: Study, say: Wording) -> list[Block]:
    lines = {"signature": _LINE, "name": study.author or _LINE, "date": _LINE}
    return [
        Paragraph(say("report.signature.intro")),
        *(Paragraph(say(f"report.signature.{name}", line=line)) for name, line in lines.items()),
    ]


def _without(chapter: Chapter, keys: Sequence[str]) -> Chapter:
    blocks = [block for block in chapter.blocks if not (isinstance(block, Figure) and block.key in keys)]
    return joined(chapter.title, [part(blocks), *(_without(below, keys) for below in chapter.chapters)])


def cited(chapters: Iterable[Chapter]) -> Iterator[str]:
    """The key of each reference that is cited."""
    for text in (text for block in blocks_in(chapters) for text in texts_in(block) if isinstance(text, tuple)):
        yield from (span.cites for span in text if isinstance(span, Span) and span.cites)

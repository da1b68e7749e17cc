"""Sections into a document, in the order of its kind's outline."""

import datetime
import tomllib
from collections.abc import Iterable, Sequence
from dataclasses import replace
from importlib.resources import files

from reportgen.document.blocks import Block, Bullets, Chapter, Document, Figure, Section, Span, Table, Text, plain
from reportgen.document.walk import blocks_in, texts_in
from reportgen.document.wording import Wording
from reportgen.study.model import Study


def compose(sections: Iterable[Section], study: Study, say: Wording, date: datetime.date) -> Document:
    sections = list(sections)
    outline = tomllib.loads((files("reportgen.templates") / "outlines" / "appendix.toml").read_text(encoding="utf-8"))
    chapters = []
    number = 0
    for at, entry in enumerate(outline["chapter"], 1):
        chapter = _chapter(
            (Span(entry["title"]),), [], [s for topic in entry["include"] for s in sections if s.topic == topic]
        )
        if entry["include"] == ["references"]:
            cited = {
                s.cites
                for b in blocks_in(chapters)
                for t in texts_in(b)
                if isinstance(t, tuple)
                for s in t
                if isinstance(s, Span) and s.cites
            }
            chapter = replace(chapter, blocks=[Bullets(sorted(map(say, cited), key=plain))] if cited else [])
        if chapter.blocks or chapter.chapters:
            numbered = entry.get("numbered", True)
            number += numbered
            chapters.append(_numbered(chapter, f"s{at}", str(number) if numbered else ""))
    exhibits = {}
    for kind, name in ((Table, "table"), (Figure, "figure")):
        keys = [block.key for block in blocks_in(chapters) if isinstance(block, kind)]
        exhibits |= {key: say.plain(f"report.labels.{name}", number=str(n)) for n, key in enumerate(keys, 1)}
    labels = {
        key.rpartition(".")[2]: passage
        for key, passage in say.passages.items()
        if key.startswith(("report.labels.", "page."))
    }
    title = study.title or say.plain("report.title.prediction")
    return Document(
        study.kind, title, (), study.author, study.client, date, study.look, chapters, False, 1, exhibits, labels
    )


def _chapter(title: Text, blocks: Sequence[Block], sections: Iterable[Section]) -> Chapter:
    own, below = list(blocks), []
    for section in sections:
        part = _chapter(section.title or (), section.blocks, section.sections)
        if section.title:
            below.append(part)
        else:
            own += part.blocks
            below += part.chapters
    return Chapter("", "", title, own, below)


def _numbered(chapter: Chapter, anchor: str, number: str) -> Chapter:
    below = [
        _numbered(part, f"{anchor}-{at}", number and f"{number}.{at}") for at, part in enumerate(chapter.chapters, 1)
    ]
    return replace(chapter, anchor=anchor, number=number, chapters=below)

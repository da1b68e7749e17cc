"""Sections into a document, in the order of its kind's outline."""

import datetime
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from reportgen.document import authorities, front, markdown
from reportgen.document.blocks import Chapter, Document, Figure, Role, Section, Table, plain
from reportgen.document.custom import Templates, templates_for
from reportgen.document.parts import Parts, authors, cited, gather, joined, part, references, with_figures_lifted
from reportgen.document.plan import Entry
from reportgen.document.walk import blocks_in
from reportgen.document.wording import Wording
from reportgen.study.model import Study

_ROLES: dict[str, Role] = {
    "findings": "summary",
    "limits": "limits",
    "references": "references",
    "signature": "signature",
}


def compose(sections: Iterable[Section], study: Study, say: Wording, date: datetime.date) -> Document:
    templates = templates_for(study)
    plan = templates.plan
    parts = _parts(list(sections), templates, study, say)
    drafts = [_chapter(entry, f"outline-{at}", parts, study) for at, entry in enumerate(plan.chapter)]
    chapters = _numbered(zip(plan.chapter, drafts, strict=True))
    labels = {key: passage for key, passage in say.passages.items() if key.startswith(("report.labels.", "page."))}
    return Document(
        kind=study.kind,
        title=front.title(study, say),
        subtitle=front.subtitle(study, say),
        author=study.author,
        client=study.client,
        date=date,
        look=study.look,
        chapters=chapters,
        cover=plan.cover,
        contents_after=sum(map(_has_content, drafts[: plan.contents_after])),
        exhibits=_exhibits(chapters, Table, "table", say) | _exhibits(chapters, Figure, "figure", say),
        labels={key.rpartition(".")[2]: passage for key, passage in labels.items()},
        notice=front.notice(study, say),
    )


def _parts(sections: Sequence[Section], templates: Templates, study: Study, say: Wording) -> Parts:
    included = templates.plan.includes()
    gathered = gather(sections, study, say)
    if "figures" in included:
        gathered = with_figures_lifted(gathered, say)
    parts = {name: gathered.get(name) or authors(name, study, say) for name in included}
    present = {*(name for name, piece in parts.items() if _has_content(piece)), *cited(parts.values())}
    parts["authorities"] = part(authorities.table(templates.authorities, present, say))
    parts["references"] = references(parts.values(), say)
    return parts


def _has_content(chapter: Chapter) -> bool:
    return bool(chapter.blocks or chapter.chapters)


def _chapter(entry: Entry, key: str, parts: Parts, study: Study) -> Chapter:
    title = markdown.inline((study.setting == "admissions" and entry.admissions_title) or entry.title)
    pieces = [
        part(markdown.blocks(entry.text, key, title)),
        *(parts[name] for name in entry.include),
        *(_chapter(below, f"{key}-{at}", parts, study) for at, below in enumerate(entry.chapter)),
    ]
    chapter = joined(title, pieces)
    if not chapter.blocks and len(chapter.chapters) == 1 and plain(chapter.chapters[0].title) == plain(title):
        chapter = chapter.chapters[0]
    return replace(chapter, role=next((_ROLES[name] for name in entry.include if name in _ROLES), "body"))


def _numbered(drafts: Iterable[tuple[Entry, Chapter]]) -> list[Chapter]:
    chapters: list[Chapter] = []
    counts: Counter[str] = Counter()
    for entry, chapter in drafts:
        if _has_content(chapter):
            counts[entry.numbering] += 1
            at = counts[entry.numbering]
            number = {"number": str(at), "letter": chr(ord("A") + at - 1), "none": ""}[entry.numbering]
            chapters.append(_with_number(chapter, f"s{len(chapters) + 1}", number))
    return chapters


def _with_number(chapter: Chapter, anchor: str, number: str) -> Chapter:
    below = [
        _with_number(section, f"{anchor}-{at}", number and f"{number}.{at}")
        for at, section in enumerate(chapter.chapters, 1)
    ]
    return replace(chapter, anchor=anchor, number=number, chapters=below)


def _exhibits(chapters: Sequence[Chapter], kind: type[Table | Figure], label: str, say: Wording) -> dict[str, str]:
    keys = [block.key for block in blocks_in(chapters) if isinstance(block, kind)]
    if len(set(keys)) < len(keys):
        raise ValueError(f"two exhibits share the key {Counter(keys).most_common(1)[0][0]}")
    return {key: say.plain(f"report.labels.{label}", number=str(at)) for at, key in enumerate(keys, 1)}

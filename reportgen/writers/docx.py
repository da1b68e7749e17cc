"""A document as an editable Word file, built from Word's own styles and fields."""

import datetime
import io
import zipfile
from typing import Any

from docx import Document as new_word
from docx.shared import Inches, Pt
from docx.text.paragraph import Paragraph as WordParagraph

from reportgen.document.blocks import (
    Block,
    Bullets,
    Callout,
    Chapter,
    Document,
    Figure,
    Paragraph,
    Span,
    Table,
    Text,
    plain,
)
from reportgen.document.canvas import INK, MUTED, RULE, WIDTH
from reportgen.document.walk import chapters_in
from reportgen.writers import branding, figures
from reportgen.writers.docx_page import set_options, set_page, set_styles
from reportgen.writers.docx_picture import add_logo, add_picture
from reportgen.writers.docx_table import add_table
from reportgen.writers.docx_text import Scribe, add_field, element, mark, printable, styled

_DEEPEST, _DEEPEST_LISTED = 4, 2
_BODY_STYLES = {"references": "Bibliography", "signature": "Signature"}
# Each tone's rule, and its width in eighths of a point, differ in black and white too.
_TONES = {"attention": ("single", 28), "open": ("dotted", 14), "clear": ("single", 6), "note": ("single", 6)}


def write(document: Document) -> bytes:
    writer = _Writer(document)
    writer.front()
    for at, chapter in enumerate(document.chapters):
        if at == document.contents_after:
            writer.contents()
        writer.chapter(chapter)
    if document.contents_after >= len(document.chapters):
        writer.contents()
    return writer.saved()


class _Writer:
    def __init__(self, document: Document) -> None:
        self.document, self.scribe, self.word = document, Scribe(document), new_word()
        self.brand = branding.load(document.look)
        # Courts print in black and white.
        self.accent = INK if document.kind == "compliance" and not document.look.accent else self.brand.accent
        set_styles(self.word, self.accent)
        set_page(self.word, document)
        set_options(self.word)

    def front(self) -> None:
        document, labels = self.document, self.document.labels
        if document.look.case_caption:
            self._add("Case Caption", document.look.case_caption.strip())
        if self.brand.logo:
            add_logo(self._add("Normal"), self.brand.logo, labels["logo"])
        title = self._add("Title", document.title)
        if document.cover:
            title.paragraph_format.space_before = Inches(2.2)
        if document.subtitle:
            self._add("Subtitle", document.subtitle)
        for label, name in (("prepared_for", document.client), ("prepared_by", document.author)):
            if name:
                self._add("Byline", f"{labels[label]} {name}")
        self._add("Byline", document.dateline)
        if document.notice:
            self._add("Notice", document.notice)
        if document.cover:
            self._add("Notice", document.notice or "").paragraph_format.page_break_before = True

    def contents(self) -> None:
        heading = self._add("TOC Heading", self.document.labels["contents"])
        # The summary keeps its page to itself.
        heading.paragraph_format.page_break_before = self.document.contents_after == 1
        listed = [entry for entry in chapters_in(self.document.chapters) if entry[0] <= _DEEPEST_LISTED]
        for at, (level, chapter) in enumerate(listed):
            line = self._add(f"TOC {level}")
            if not at:
                mark(line, "begin", rf'TOC \o "1-{_DEEPEST_LISTED}" \h \z')
            # Only a word processor knows the pages. It adds their numbers when it updates the field.
            shown = Span(plain(_heading(chapter), self.document.exhibits))
            add_field(line, rf'HYPERLINK \l "{self.scribe.bookmark(chapter.anchor)}"', shown)
        mark(line, "end")

    def chapter(self, top: Chapter) -> None:
        for level, chapter in chapters_in([top]):
            heading = self._add(f"Heading {min(level, _DEEPEST)}")
            with self.scribe.bookmarked(heading, chapter.anchor):
                self.scribe.write(heading, _heading(chapter))
            for block in chapter.blocks:
                self._block(block, _BODY_STYLES.get(chapter.role, "Normal"))
            if chapter.role == "signature":
                self.word.paragraphs[-1].paragraph_format.keep_with_next = False

    def saved(self) -> bytes:
        properties = self.word.core_properties
        # Word refuses longer properties.
        properties.title = printable(self.document.title)[:255]
        properties.author = printable(self.document.author or "")[:255]
        properties.comments, properties.language = "", "en-US"
        properties.created = properties.modified = datetime.datetime.combine(self.document.date, datetime.time())
        package, stable = io.BytesIO(), io.BytesIO()
        self.word.save(package)
        # python-docx stamps each member with the clock; a bare ZipInfo has a fixed date.
        with zipfile.ZipFile(package) as source, zipfile.ZipFile(stable, "w") as target:
            for name in source.namelist():
                target.writestr(zipfile.ZipInfo(name), source.read(name), zipfile.ZIP_DEFLATED)
        return stable.getvalue()

    def _add(self, style: str, text: Text | str = ()) -> WordParagraph:
        return self.scribe.write(styled(self.word.add_paragraph(), style), text)

    def _block(self, block: Block, style: str) -> None:
        match block:
            case Paragraph():
                self._add(style, block.text)
            case Bullets():
                self._list(block)
            case Callout():
                self._callout(block)
            case Table():
                self.scribe.caption(self._add("Caption"), block.key, "Table", block.caption)
                add_table(self.word, block, self.scribe)
                self._note(block.note)
            case Figure():
                self.scribe.caption(self._add("Caption"), block.key, "Figure", block.caption)
                holder = self._add("Table Text")
                holder.paragraph_format.keep_with_next = True
                add_picture(holder, figures.png(block), plain(block.alt, self.document.exhibits), width=Inches(WIDTH))
                self._note(block.note)

    def _list(self, bullets: Bullets) -> None:
        paragraphs = [self._add("List Number" if bullets.ordered else "List Bullet", item) for item in bullets.items]
        if bullets.ordered:
            # A numbering of its own, or it would go on counting from the list before.
            numbering: Any = self.word.part.numbering_part.element
            shared = numbering.num_having_numId(self.word.styles["List Number"].element.pPr.numPr.numId.val)
            own = numbering.add_num(shared.abstractNumId.val)
            own.add_lvlOverride(0).add_startOverride(1)
            for paragraph in paragraphs:
                properties: Any = paragraph._p.pPr
                properties.get_or_add_numPr().get_or_add_numId().val = own.numId

    def _callout(self, callout: Callout) -> None:
        paragraph = self._add("Callout")
        line, width = _TONES[callout.tone]
        colour = {"open": MUTED, "note": RULE}.get(callout.tone, self.accent).removeprefix("#")
        paragraph._p.get_or_add_pPr().append(
            element("pBdr", element("left", val=line, sz=width, space=7, color=colour))
        )
        self.scribe.write(paragraph, callout.headline, bold=True)
        if callout.body:
            self.scribe.write(paragraph, (Span(" "), *callout.body))

    def _note(self, note: Text) -> None:
        paragraph = self._add("Note", (Span(f"{self.document.labels['note']} ", italic=True), *note) if note else ())
        if not note:
            paragraph.paragraph_format.space_after = Pt(0)


def _heading(chapter: Chapter) -> Text:
    return (Span(f"{chapter.number}\N{EN SPACE}"), *chapter.title) if chapter.number else chapter.title

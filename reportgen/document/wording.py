"""Passages: whole sentences in light Markdown, with named slots.

Slots are filled after the Markdown is parsed, so users' text stays text. `{Name}` is the slot `name` with a capital
first letter. `[Cleary (1968)](cite:cleary)` cites the passage `references.cleary` of the same file, and
`cite:prediction.cleary` that of another.
"""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from typing import Any

from markdown_it import MarkdownIt

from reportgen.document.blocks import Ref, Span, Text, plain
from reportgen.document.numbers import Number

SLOT = re.compile(r"\{(\w+)\}")
MARKDOWN = MarkdownIt("zero").enable(["emphasis", "link", "escape"])

type Value = Text | str | Number | Ref


def flatten(table: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    for name, value in table.items():
        if isinstance(value, dict):
            yield from flatten(value, f"{prefix}.{name}")
        else:
            yield f"{prefix}.{name}", value


@cache
def standard_passages() -> Mapping[str, str]:
    """Every passage that ships, by a key that starts with its file's name: `prediction.verdict.negligible`."""
    passages: dict[str, str] = {}
    for file in (files("reportgen.templates") / "wording").iterdir():
        passages.update(flatten(tomllib.loads(file.read_text(encoding="utf-8")), file.name.removesuffix(".toml")))
    return passages


@cache
def _parse(passage: str, file: str) -> tuple[Span, ...]:
    spans = []
    style = Span("")
    for token in MARKDOWN.parseInline(re.sub(r"[ \t\r\n]+", " ", passage).strip(" "))[0].children or ():
        opens = token.nesting > 0
        if token.tag == "strong":
            style = replace(style, bold=opens)
        elif token.tag == "em":
            style = replace(style, italic=opens)
        elif token.tag == "a":
            target = str(token.attrs.get("href", ""))
            other_file, _, work = target.removeprefix("cite:").rpartition(".")
            cites = f"{other_file or file}.references.{work}" if target.startswith("cite:") else None
            style = replace(style, cites=cites)
        elif token.content:
            spans.append(replace(style, text=token.content))
    return tuple(spans)


def _fill(value: Value, style: Span, capital: bool) -> Text:
    if isinstance(value, Ref):
        return (value,)
    spans = list(value) if isinstance(value, tuple) else [Span(str(value))]
    if capital and spans and isinstance(first := spans[0], Span):
        spans[0] = replace(first, text=first.text[:1].upper() + first.text[1:])
    return tuple(
        Span(span.text, span.bold or style.bold, span.italic or style.italic, span.cites or style.cites)
        if isinstance(span, Span)
        else span
        for span in spans
    )


@dataclass(frozen=True, slots=True)
class Wording:
    """Call it with a passage's key and slots. The words of `terms.<setting>` are slots in every passage."""

    passages: Mapping[str, str]
    setting: str

    def __call__(self, key: str, /, **slots: Value) -> Text:
        text: list[Span | Ref] = []
        for span in _parse(self.passages[key], key.partition(".")[0]):
            for at, piece in enumerate(SLOT.split(span.text)):
                if at % 2:
                    name = piece.lower()
                    value = slots[name] if name in slots else self.passages[f"terms.{self.setting}.{name}"]
                    text.extend(_fill(value, span, capital=piece != name))
                elif piece:
                    text.append(Span(piece, span.bold, span.italic, span.cites))
        return tuple(text)

    def plain(self, key: str, /, **slots: Value) -> str:
        """The passage as a string, for a figure or the terminal."""
        return plain(self(key, **slots))

    def listing(self, values: Sequence[Value], conjunction: str = "and") -> Text:
        """The values as in "A, B and C". There must be at least one."""
        *rest, last = (_fill(value, Span(""), capital=False) for value in values)
        if not rest:
            return last
        head = tuple(span for text in rest for span in (Span(", "), *text))[1:]
        return self(f"terms.list.{conjunction}", rest=head, last=last)

    def members(self, label: str, people: str | None = None) -> Text:
        """A group's people in a sentence: "Women", "Black employees" or "employees in group “2”"."""
        forms = (form for form in ("noun", "adjective") if label.casefold() in self._words(f"terms.labels.{form}"))
        return self(f"terms.members.{next(forms, 'other')}", label=label, **({"people": people} if people else {}))

    def group(self, label: str) -> Text:
        """Like `members`, but "group “2”" for a label that is no word: for sentences whose verbs suit both."""
        return self.groups([label])

    def groups(self, labels: Sequence[str]) -> Text:
        """Several groups: "Asian, Black and Other employees", or "groups “2” and “3”"."""
        if len(labels) == 1 and labels[0].casefold() in self._words("terms.labels.noun"):
            return self.members(labels[0])
        if 2 * sum(label.casefold() in self._words("terms.labels.adjective") for label in labels) > len(labels):
            return self("terms.members.adjective", label=self.listing(labels))
        quoted = self.listing([self("terms.members.quoted", label=label) for label in labels])
        return self(f"terms.members.{'groups' if len(labels) > 1 else 'group'}", labels=quoted)

    def _words(self, key: str) -> list[str]:
        return [word.strip() for word in self.passages[key].split(",")]

"""An author's Markdown as blocks. Raw HTML, links, images and code are not parsed, so they print as typed."""

import re
from collections.abc import Iterator
from dataclasses import replace

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode as Node

from reportgen.document.blocks import Block, Bullets, Cell, Column, Paragraph, Row, Span, Table, Text, plain, sentences
from reportgen.document.numbers import MINUS, Number

_MARKDOWN = MarkdownIt("zero").enable(["emphasis", "escape", "newline", "heading", "list", "table"])
# No leading zeros: "007" is a code.
_NUMBER = re.compile(rf"[-+{MINUS}]?(?:(?:0|[1-9]\d{{0,2}}(?:,\d{{3}})+|[1-9]\d*)(?:\.\d+)?|\.\d+)%?")
_BAR = re.compile(r"(?<!\\)\|")
# A column is as wide as its longest cell, within these numbers of characters.
_NARROWEST, _WIDEST = 10, 45


def inline(markdown: str) -> Text:
    """One paragraph's worth of text, with its emphasis."""
    return _text(Node(_MARKDOWN.parseInline(" ".join(markdown.split()))))


def blocks(markdown: str, key: str, caption: Text) -> list[Block]:
    """Tables take `caption`, and keys that start with `key`."""
    lines = _unindented(markdown)
    found: list[Block] = []
    for node in Node(_MARKDOWN.parse("\n".join(lines))).children:
        found += _blocks(node, lines, f"{key}-{len(found)}", caption)
    return found


def _unindented(markdown: str) -> list[str]:
    lines = markdown.expandtabs(4).splitlines()
    margin = min((len(line) - len(line.lstrip()) for line in lines if line.strip()), default=0)
    return [line[margin:] for line in lines]


def _blocks(node: Node, lines: list[str], key: str, caption: Text) -> list[Block]:
    source = lines[slice(*node.map or (0, 0))]
    if node.type == "heading":
        return [Paragraph(_text(node, Span("", bold=True)))]
    if node.type == "paragraph":
        return [Paragraph(line) for line in _lines(node)]
    if node.type == "table" and not _overflows(source):
        return [_table(node, key, caption)]
    if node.type.endswith("list") and _is_plain_list(node):
        return [Bullets([_text(item) for item in node.children], ordered=node.type == "ordered_list")]
    # What no block can hold without losing a cell, a level or a number is printed line by line.
    return [Paragraph(inline(line)) for line in source if line.strip()]


def _is_plain_list(node: Node) -> bool:
    flat = all(part.type == "paragraph" for item in node.children for part in item.children)
    return flat and all(item.info in ("", str(at)) for at, item in enumerate(node.children, 1))


def _overflows(source: list[str]) -> bool:
    widths = [len(_BAR.split(line.strip().strip("|"))) for line in source]
    return max(widths) > widths[1]


def _spans(node: Node, style: Span) -> Iterator[Span]:
    if node.type in ("text", "softbreak", "hardbreak"):
        yield replace(style, text={"softbreak": " ", "hardbreak": "\n"}.get(node.type, node.content))
    elif node.type == "paragraph" and node.previous_sibling and node.parent and not node.parent.is_root:
        yield Span(" ")
    style = replace(style, bold=style.bold or node.type == "strong", italic=style.italic or node.type == "em")
    for child in node.children:
        yield from _spans(child, style)


def _lines(node: Node, style: Span | None = None) -> list[Text]:
    """The node's text, parted where the author forced a new line."""
    lines: list[Text] = [()]
    for span in _spans(node, style or Span("")):
        if span.text == "\n":
            lines.append(())
        elif span.text:
            lines[-1] += (span,)
    return lines


def _text(node: Node, style: Span | None = None) -> Text:
    return sentences(*_lines(node, style))


def _table(node: Node, key: str, caption: Text) -> Table:
    head, *body = ([_text(cell) for cell in row.children] for part in node.children for row in part.children)
    columns, cells = [], []
    for heading, *texts in zip(head, *body, strict=True):
        words = [plain(text) for text in texts]
        numeric = any(words) and all(_NUMBER.fullmatch(word) for word in words if word)
        longest = max(map(len, [plain(heading), *words]))
        columns.append(Column(heading, numeric, min(max(longest, _NARROWEST), _WIDEST)))
        cells.append([_number(word) for word in words] if numeric else list[Cell](texts))
    return Table(key, caption, columns, [Row(row) for row in zip(*cells, strict=True)])


def _number(word: str) -> Cell:
    if not word:
        return None
    value = float(word.replace(",", "").replace(MINUS, "-").removesuffix("%"))
    return Number(value / 100 if word.endswith("%") else value, word)

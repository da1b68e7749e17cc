"""The few things a report is made of. Every writer draws all of them; none holds markup."""

import datetime
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from reportgen.document.numbers import Number

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Canvas

    from reportgen.study.look import Look


@dataclass(frozen=True, slots=True)
class Span:
    text: str
    bold: bool = False
    italic: bool = False
    cites: str | None = None  # the passage that is its entry in the references


@dataclass(frozen=True, slots=True)
class Ref:
    """Stands for "Table 3" or "Figure 2": the exhibit with this key, wherever the outline puts it."""

    key: str


type Text = tuple[Span | Ref, ...]
type Cell = Text | str | Number | None


@dataclass(frozen=True, slots=True)
class Paragraph:
    text: Text


@dataclass(frozen=True, slots=True)
class Bullets:
    items: Sequence[Text]
    ordered: bool = False


@dataclass(frozen=True, slots=True)
class Callout:
    """A finding. The tone says whether it needs attention, leaves the question open, or rules a problem out."""

    tone: Literal["attention", "open", "clear", "note"]
    headline: Text
    body: Text = ()


@dataclass(frozen=True, slots=True)
class Column:
    heading: Text | str
    numeric: bool = True
    width: float = 1  # relative to the other columns


@dataclass(frozen=True, slots=True)
class Row:
    """A `heading` row has one cell, which names the rows below it."""

    cells: Sequence[Cell]
    style: Literal["plain", "strong", "heading", "total"] = "plain"


@dataclass(frozen=True, slots=True)
class Table:
    key: str
    caption: Text
    columns: Sequence[Column]
    rows: Sequence[Row]
    note: Text = ()


@dataclass(frozen=True, slots=True)
class Figure:
    """`draw` is given an empty matplotlib figure, as wide as the text and `height` inches tall."""

    key: str
    caption: Text
    alt: Text
    draw: Callable[[Canvas], None]
    height: float
    note: Text = ()
    featured: bool = False  # a main result, which an outline may lift to the front


type Block = Paragraph | Bullets | Callout | Table | Figure

# What a section is about. Outlines place sections by topic, so a new analysis needs no change to them.
type Topic = Literal[
    "findings",
    "sample",
    "validity",
    "prediction",
    "sensitivity",
    "impact",
    "cut_scores",
    "items",
    "next_steps",
    "methods",
    "limits",
    "record",
]


@dataclass(frozen=True, slots=True)
class Section:
    """What an analysis has to say on one topic. With a title it becomes a subsection; without, it runs on."""

    topic: Topic
    title: Text | None
    blocks: Sequence[Block]
    sections: Sequence[Section] = ()


type Role = Literal["body", "summary", "limits", "references", "signature"]


@dataclass(frozen=True, slots=True)
class Chapter:
    """A heading of the finished report, with what stands under it. `number` is like "2.1", or empty."""

    anchor: str
    number: str
    title: Text
    blocks: Sequence[Block]
    chapters: Sequence[Chapter] = ()
    role: Role = "body"


@dataclass(frozen=True, slots=True)
class Document:
    kind: str
    title: str
    subtitle: Text
    author: str | None
    client: str | None
    date: datetime.date
    look: Look
    chapters: Sequence[Chapter]
    cover: bool  # the title has a page of its own
    contents_after: int  # how many chapters come before the table of contents
    exhibits: Mapping[str, str]  # "Table 3" by key
    labels: Mapping[str, str]  # the fixed words that writers print, such as "Contents"
    notice: str | None = None  # stands under the title, wherever that is printed

    @property
    def dateline(self) -> str:
        """The date in words."""
        month = self.labels["months"].split(",")[self.date.month - 1].strip()
        return self.labels["date"].format(month=month, day=self.date.day, year=self.date.year)


def plain(cell: Cell, exhibits: Mapping[str, str] | None = None) -> str:
    """The words of a text or cell, without emphasis."""
    if cell is None or isinstance(cell, str | Number):
        return str(cell or "")
    return "".join(span.text if isinstance(span, Span) else (exhibits or {})[span.key] for span in cell)


def sentences(*texts: Text) -> Text:
    """The texts in a row, with a space between. Empty ones are skipped."""
    return tuple(span for text in texts if text for span in (Span(" "), *text))[1:]

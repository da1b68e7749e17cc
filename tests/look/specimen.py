"""A made-up document with every kind of block, for the writers' tests."""

import datetime
from dataclasses import replace

import numpy as np

from reportgen.document.blocks import (
    Bullets,
    Callout,
    Chapter,
    Column,
    Document,
    Figure,
    Paragraph,
    Ref,
    Row,
    Span,
    Table,
)
from reportgen.document.canvas import panels, pen
from reportgen.document.numbers import count, decimal, p_value
from reportgen.document.wording import standard_passages
from reportgen.study.look import Look

SENTENCE = "These made-up words stand for a paragraph of a report, and run long enough to fill more than a line. "


def text(words):
    return (Span(words),)


def paragraph(sentences=3):
    return Paragraph(text(SENTENCE * sentences))


def table(key="table", labels=("Women", "Men", "Not given"), columns=4):
    rows = [
        Row(
            [
                label,
                count(9 * 11 ** (at % 4)),
                p_value(0.032 / 40 ** (at % 2), 0.05),
                *[decimal(at * 7.31 - 2)] * (columns - 3),
            ]
        )
        for at, label in enumerate(labels)
    ]
    heads = [Column("Group", numeric=False, width=2), Column("n"), Column("p"), *[Column("Estimate")] * (columns - 3)]
    return Table(key, text(f"Caption of {key}"), heads, rows, text(f"Note to {key}."))


def figure(key="figure", labels=("Women", "Men"), height=2.6):
    def draw(canvas):
        (axes,) = panels(canvas, top=0.25)
        random = np.random.default_rng(1)
        for at in range(len(labels)):
            axes.scatter(*random.normal(size=(2, 200)), s=4, color=pen(at).colour, alpha=0.4, rasterized=True)
            axes.plot([-3, 3], [at - 1, at + 1], color=pen(at).colour, dashes=pen(at).dashes)
        axes.legend(axes.lines, labels, loc="upper left")
        axes.set(xlabel="Score", ylabel="Rating", title="Panel")

    return Figure(key, text(f"Caption of {key}"), text(f"Description of {key}"), draw, height, text(f"Note to {key}."))


def document(*blocks, kind="appendix", look=None, **changes):
    """Findings, then a chapter that holds `blocks`."""
    blocks = blocks or (Paragraph((Span("See "), Ref("table"), Span(" and "), Ref("figure"))), table(), figure())
    findings = [Callout(tone, text("A made-up finding."), text(SENTENCE)) for tone in ("attention", "open", "clear")]
    exhibits = {}
    for type_ in (Table, Figure):
        keys = [block.key for block in blocks if isinstance(block, type_)]
        exhibits |= {key: f"{type_.__name__} {at}" for at, key in enumerate(keys, 1)}
    passages = standard_passages().items()
    made = Document(
        kind=kind,
        title="A made-up study",
        subtitle=text("Reasoning test and ratings"),
        author="Example Consulting",
        client="Example Client",
        date=datetime.date(2026, 6, 1),
        look=Look(**(look or {})),
        chapters=[
            Chapter("findings", "", text("Findings"), findings),
            Chapter(
                "evidence", "1", text("Evidence"), [paragraph()], [Chapter("detail", "1.1", text("Detail"), blocks)]
            ),
            Chapter("limits", "2", text("Limits"), [Bullets([text(SENTENCE), text("The last words.")])]),
        ],
        cover=kind == "consultant",
        contents_after=1,
        exhibits=exhibits,
        labels={
            key.rpartition(".")[2]: words for key, words in passages if key.startswith(("report.labels.", "page."))
        },
    )
    return replace(made, **changes)

"""One wording file's passages, with the cells and columns that depend on the study's alpha."""

from dataclasses import dataclass
from typing import ClassVar

from reportgen.document.blocks import Cell, Column, Text
from reportgen.document.numbers import Number, count, decimal, p_statement, p_value, percent
from reportgen.document.wording import Value, Wording
from reportgen.records import NotComputed, Test


@dataclass(frozen=True, slots=True)
class FileVoice:
    """Call it with a key of `file`. The confidence level is the slot `level` in every passage."""

    file: ClassVar[str]
    wording: Wording
    alpha: float

    def __call__(self, key: str, /, **slots: Value) -> Text:
        return self.wording(f"{self.file}.{key}", level=percent(1 - self.alpha, clear_of=[1 - self.alpha]), **slots)

    def reason(self, missing: NotComputed) -> Text:
        return self(f"reason.{missing.reason}")

    def p(self, test: Test | NotComputed) -> Number | None:
        return p_value(test.p, self.alpha) if isinstance(test, Test) else None

    def p_is(self, test: Test) -> Number:
        return p_statement(test.p, self.alpha)

    def test(self, test: Test) -> list[Cell]:
        """The statistic, its degrees of freedom and p."""
        df = count(test.df1) if test.df2 is None else self("column.dfs", first=str(test.df1), second=str(test.df2))
        return [decimal(test.statistic), df, self.p(test)]

    def columns(self, *specs: tuple[str, float] | str) -> list[Column]:
        """A name alone is a column of numbers; with a width, it is a column of words."""
        named = [(spec, True, 1.0) if isinstance(spec, str) else (spec[0], False, spec[1]) for spec in specs]
        return [Column(self(f"column.{name}"), numeric, width) for name, numeric, width in named]

"""The one number formatter. Rounding never carries a value onto or across a threshold that it is judged by."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Context, Decimal

MINUS = "−"
MOST_DIGITS = 12
# Halves round up, as in SPSS and by hand; format() would print 0.125 as 0.12.
_ROUNDING = Context(prec=400, rounding=ROUND_HALF_UP)


@dataclass(frozen=True, slots=True)
class Number:
    """A value beside the way it is printed. A percentage's value is its proportion."""

    value: float
    text: str

    def __str__(self) -> str:
        return self.text


def _rounded(value: float, digits: int) -> Decimal:
    return _ROUNDING.quantize(Decimal(f"{value:.15g}"), Decimal(1).scaleb(-digits))


def _side(value: float, threshold: float) -> int:
    return (value > threshold) - (value < threshold)


def decimal(value: float, digits: int = 2, *, clear_of: Iterable[float] = (), signed: bool = False) -> Number:
    """`value` to `digits` places, or as many more as keep it on its own side of each of `clear_of`."""
    value = float(value)
    if not math.isfinite(value):
        raise ValueError(f"{value} reached a page; it should be a NotComputed with a reason")
    thresholds = [float(threshold) for threshold in clear_of]
    rounded = _rounded(value, digits)
    while digits < MOST_DIGITS and any(_side(float(rounded), t) != _side(value, t) for t in thresholds):
        digits += 1
        rounded = _rounded(value, digits)
    sign = MINUS if rounded < 0 else "+" if signed and rounded > 0 else ""
    return Number(value, f"{sign}{abs(rounded):,f}")


def upper_limit(value: float, digits: int, *, clear_of: Iterable[float] = ()) -> Number:
    """Like `decimal`, but never below `value`."""
    thresholds = list(clear_of)
    for shown in range(digits, max(digits, MOST_DIGITS) + 1):
        rounded = math.ceil(value * 10**shown) / 10**shown
        if all(_side(rounded, threshold) == _side(value, threshold) for threshold in thresholds):
            break
    return Number(value, decimal(rounded, shown).text)


def count(value: int) -> Number:
    return Number(int(value), f"{value:,}")


def exact(value: float) -> Number:
    """A number that a user typed, such as a cut score: all its digits and no more."""
    places = -int(Decimal(f"{value:.12g}").normalize().as_tuple().exponent)
    return decimal(value, max(places, 0))


def coefficient(value: float, digits: int = 2, *, clear_of: Iterable[float] = ()) -> Number:
    """A number that cannot pass 1, such as r or R²: no zero before the point."""
    number = decimal(value, digits, clear_of=clear_of)
    return Number(number.value, number.text.replace("0.", ".", 1) if abs(value) < 1 else number.text)


def percent(share: float, digits: int = 0, *, clear_of: Iterable[float] = ()) -> Number:
    """A proportion as a percentage, which reads 0% or 100% only if it is."""
    number = decimal(100 * share, digits, clear_of=[100 * edge for edge in (0, 1, *clear_of)])
    return Number(float(share), f"{number}%")


def p_value(p: float, alpha: float) -> Number:
    """For a table: ".032" or "< .001"."""
    floor = min(0.001, alpha)
    if p < floor:
        return Number(float(p), f"<\N{NO-BREAK SPACE}{coefficient(floor, 3, clear_of=[0])}")
    return coefficient(p, 3, clear_of=[alpha])


def p_statement(p: float, alpha: float) -> Number:
    """For a sentence, after the letter p: "= .032" or "< .001"."""
    number = p_value(p, alpha)
    return number if number.text.startswith("<") else Number(number.value, f"=\N{NO-BREAK SPACE}{number}")


def places(scale: float, significant: int = 2) -> int:
    """The decimal places that show `significant` digits of a typical value, such as an SD."""
    return max(significant - 1 - math.floor(math.log10(abs(scale))), 0) if scale else significant

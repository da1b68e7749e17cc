"""The `[look]` table of a study file: paper, branding and the marks of a litigation copy."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from reportgen.study.base import Label, Model, StudyPath, _as_list

# Headings are printed in the accent, and WCAG asks this much contrast of large type.
LEAST_CONTRAST = 3
CAPTION_LINES = 12


def _lower(value: object) -> object:
    return value.lower() if isinstance(value, str) else value


def _readable(colour: str) -> str:
    if not re.fullmatch(r"#?([0-9a-fA-F]{3}){1,2}", colour):
        raise ValueError('write a colour in hexadecimal, such as "#1f3a5f"')
    digits = colour.removeprefix("#").lower()
    digits = digits if len(digits) == 6 else "".join(digit * 2 for digit in digits)
    red, green, blue = (((part / 255 + 0.055) / 1.055) ** 2.4 for part in bytes.fromhex(digits))
    if 1.05 / (0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05) < LEAST_CONTRAST:
        raise ValueError("this colour is too pale for headings on white paper; choose a darker one")
    return f"#{digits}"


def _few_lines(caption: str) -> str:
    if len(caption.strip().splitlines()) > CAPTION_LINES:
        raise ValueError(f"keep it to {CAPTION_LINES} lines, so that the findings still start on page one")
    return caption.strip()


class Look(Model):
    paper: Annotated[Literal["letter", "a4"], BeforeValidator(_lower)] = "letter"
    accent: Annotated[str, AfterValidator(_readable)] | None = None
    logo: StudyPath | None = None
    css: StudyPath | None = None
    font: Annotated[tuple[StudyPath, ...], BeforeValidator(_as_list)] = ()
    case_caption: Annotated[str, Field(max_length=800), AfterValidator(_few_lines)] | None = None
    legend: Annotated[str, Field(max_length=200)] | None = None
    draft: bool = False
    bates_prefix: Annotated[Label, Field(max_length=24)] | None = None
    bates_start: Annotated[int, Field(ge=1, lt=10**9)] = 1
    bates_digits: Annotated[int, Field(ge=1, le=10)] = 6

    def model_post_init(self, context: object, /) -> None:
        if self.bates_prefix is None and (self.bates_start, self.bates_digits) != (1, 6):
            raise ValueError('Bates numbers need bates_prefix as well; write bates_prefix = "" for none')

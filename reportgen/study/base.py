"""The base model and the field types that all tables of a study file share."""

from pathlib import Path
from typing import Annotated

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainSerializer,
    SerializationInfo,
    ValidationInfo,
)


class Model(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


def as_label(value: object) -> object:
    """Labels are text, so that `1`, `1.0` and `"1"` name the same group."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return str(value) if isinstance(value, int | float) else value


def _as_list(value: object) -> object:
    return value if isinstance(value, list | tuple) else [value]


def _ascending(ends: tuple[float, float]) -> tuple[float, float]:
    if ends[0] >= ends[1]:
        raise ValueError("give the lower end first, then a higher one")
    return ends


def _beside_study(path: Path, info: ValidationInfo) -> Path:
    folder: Path = (info.context or {}).get("folder", Path())
    return folder / path.expanduser()


def relative_to(folder: Path, path: Path) -> str:
    folder, path = folder.resolve(), path.resolve()
    return (path.relative_to(folder, walk_up=True) if path.drive == folder.drive else path).as_posix()


def _as_written(path: Path, info: SerializationInfo) -> str:
    """Relative to the context's folder; without one, only the file's name, which is the same on every machine."""
    return relative_to(info.context["folder"], path) if info.context else path.name


Label = Annotated[str, BeforeValidator(as_label)]
Labels = Annotated[tuple[Label, ...], BeforeValidator(_as_list)]
Range = Annotated[tuple[float, float], AfterValidator(_ascending)]
Alpha = Annotated[float, Field(gt=0, lt=0.5)]
Positive = Annotated[float, Field(gt=0)]
Reliability = Annotated[float, Field(gt=0, le=1)]
StudyPath = Annotated[Path, AfterValidator(_beside_study), PlainSerializer(_as_written, when_used="json")]

"""From a study file or a mapping to a checked Study, with one plain message for what is wrong."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from reportgen.errors import InputError, suggestion
from reportgen.study.model import Study

type Location = tuple[int | str, ...]


def load_study(path: Path | str) -> Study:
    path = Path(path)
    try:
        text = path.read_text(encoding="utf-8-sig")
        mapping = tomllib.loads(text)
    except OSError as error:
        raise InputError(f"Cannot read the study file {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save the study file again with the encoding UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}: {_syntax(error)}") from None
    return build_study(mapping, str(path), path.parent)


def build_study(mapping: Mapping[str, Any], source: str = "the study", folder: Path = Path()) -> Study:
    """`source` names the study in messages, and its paths are relative to `folder`."""
    try:
        return Study.model_validate(mapping, context={"folder": folder})
    except ValidationError as error:
        # A mistyped key also makes the right one missing, and the typo is the more useful news.
        first = min(error.errors(), key=lambda details: details["type"] != "extra_forbidden")
        raise InputError(f"In {source}{_explain(first).rstrip()}") from None


def _syntax(error: tomllib.TOMLDecodeError) -> str:
    line = error.doc.split("\n")[error.lineno - 1].strip()
    if re.search(r'"[^"]*\\', line):
        remedy = "Write a path with forward slashes, or in single quotes: 'C:\\data\\scores.csv'."
    elif re.search("[“”‘’]", line):
        remedy = "Use straight quotes (\") around text, not a word processor's curly ones."
    elif line.startswith("["):
        remedy = "A table that can repeat takes double brackets, as in [[score]]; any other appears once."
    else:
        remedy = 'Write each key once, as key = value, with text in quotes: column = "Rating".'
    return f"this is not valid TOML ({error.msg}): {line[:120]}\n{remedy}"


def _explain(error: ErrorDetails) -> str:
    location, kind, given = error["loc"], error["type"], error["input"]
    if kind == "extra_forbidden":
        key = str(location[-1])
        return f'{_place(location[:-1])}: "{key}" is not a known key. {_nearest_key(key, location[:-1])}'
    if kind == "missing" and isinstance(location[-1], str):
        return f'{_place(location[:-1])}: the key "{location[-1]}" is required.'
    if kind == "value_error":
        return f"{_place(location)}: {str(error['ctx']['error']).rstrip('.')}.".replace("?.", "?")
    if kind == "tuple_type" and isinstance(given, dict) and len(location) == 1:
        return f": write [[{location[0]}]] with double brackets."
    if kind == "missing":
        return f"{_place(location[:-1])}: the list is too short."
    problem = re.sub(r" or instance of \w+| after validation|, unable to .*", "", error["msg"])
    for jargon, plain in (("Input", "the value"), ("Tuple", "the list"), ("tuple", "list"), ("dictionary", "table")):
        problem = problem.replace(jargon, plain)
    shown = "" if isinstance(given, dict | list) else f" It is {given!r}."
    return f"{_place(location)}: {problem[0].lower()}{problem[1:]}.{shown}"


def _place(location: Location) -> str:
    """As in ", [[score]] 2, cut"."""
    steps = [step for step in location if isinstance(step, int) or "[" not in step]
    if len(steps) > 1 and isinstance(steps[1], int) and _model_at(location[:1]):
        steps[:2] = [f"[[{steps[0]}]] {steps[1] + 1}"]
    return "".join(f", {step}" for step in steps if isinstance(step, str))


def _models_in(annotation: Any) -> Iterator[type[BaseModel]]:
    annotation = getattr(annotation, "__value__", annotation)
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from _models_in(argument)


def _model_at(location: Location) -> type[BaseModel] | None:
    model: type[BaseModel] | None = Study
    for step in location:
        if model and step in model.model_fields:
            model = next(_models_in(model.model_fields[str(step)].annotation), None)
    return model


def _nearest_key(key: str, location: Location) -> str:
    if location and key in Study.model_fields:
        return "It belongs at the top of the file, above the first [table]."
    homes = [name for name in Study.model_fields if (model := _model_at((name,))) and key in model.model_fields]
    if homes:
        return f"It belongs in a {' or '.join(homes)} table."
    return suggestion(key, (_model_at(location) or Study).model_fields)

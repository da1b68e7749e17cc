"""A TOML file that users may write, which can name the line of any of its values."""

import re
import tomllib
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import reduce
from importlib.resources.abc import Traversable
from operator import getitem
from typing import Any

from pydantic import ValidationError

from reportgen.document.wording import flatten
from reportgen.errors import InputError, suggestion
from reportgen.study.base import Model

type Location = Sequence[int | str]


@dataclass(frozen=True, slots=True)
class Source:
    name: str
    text: str
    values: dict[str, Any]

    @classmethod
    def read(cls, file: Traversable) -> Source:
        try:
            text = file.read_text(encoding="utf-8-sig")
            return cls(str(file), text, tomllib.loads(text))
        except OSError as error:
            raise InputError(f"Cannot read {file}: {error.strerror}.") from None
        except UnicodeDecodeError:
            raise InputError(f"{file} is not UTF-8 text. Save it again with the encoding UTF-8.") from None
        except tomllib.TOMLDecodeError as error:
            raise InputError(f"{file}, line {error.lineno}: this is not valid TOML ({error.msg}).") from None

    def fault(self, location: Location, problem: str) -> InputError:
        """`location` is a path of keys and indexes, or one dotted key."""
        return InputError(f"{self.name}, line {self._line(location)}: {problem}".rstrip())

    def checked[M: Model](self, model: type[M], keys: Iterable[str]) -> M:
        """The values as a `model`. `keys` are those of all its tables, to suggest in place of a mistyped one."""
        try:
            return model.model_validate(self.values)
        except ValidationError as error:
            first = min(error.errors(), key=lambda details: details["type"] != "extra_forbidden")
        location = first["loc"]
        key = next(step for step in reversed(location) if isinstance(step, str))
        if first["type"] == "extra_forbidden":
            raise self.fault(location, f'"{key}" is not a key of this table. {suggestion(key, set(keys) - {key})}')
        if first["type"] == "missing":
            raise self.fault(location[:-1], f'the key "{key}" is required.')
        raise self.fault(location, f"{re.sub('^(Input|String)', key, first['msg']).replace('tuple', 'list')}.")

    def _line(self, location: Location) -> int:
        # tomllib keeps no positions. A value starts just after the longest start of the file that parses without it.
        lines, start = self.text.split("\n"), 1
        for end in range(1, len(lines) + 1):
            with suppress(tomllib.TOMLDecodeError):
                if _holds(tomllib.loads("\n".join(lines[:end])), location):
                    return start
                start = end + 1
        return 1


def _holds(values: Any, location: Location) -> bool:
    if isinstance(location, str):
        return f".{location}" in dict(flatten(values, ""))
    try:
        reduce(getitem, location, values)
    except LookupError:
        return False
    return True

"""The record of a run: what went in, what made the report, and what came out."""

import json
import platform
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from hashlib import file_digest, sha256
from importlib.metadata import version
from pathlib import Path, PurePosixPath
from typing import Any, Literal

import pandas as pd

from reportgen import __version__
from reportgen.data.load import source_files
from reportgen.document.blocks import Bullets, Paragraph, Section
from reportgen.document.wording import Wording
from reportgen.errors import InputError
from reportgen.stats.seed import SEED
from reportgen.study.base import relative_to
from reportgen.study.model import Study

NAME = "record.json"
SCHEMA = 1
LIBRARIES = ("numpy", "scipy", "pandas", "statsmodels", "matplotlib", "weasyprint")

type Role = Literal["data", "frame", "study", "settings", "template"]


@dataclass(frozen=True, slots=True)
class Input:
    """A DataFrame, and a study that was given without a file, have no path."""

    role: Role
    path: Path | None
    sha256: str

    @classmethod
    def of_file(cls, role: Role, path: Path) -> Input:
        with path.open("rb") as file:
            return cls(role, path, file_digest(file, "sha256").hexdigest())

    @classmethod
    def of_frame(cls, frame: pd.DataFrame) -> Input:
        rows = pd.util.hash_pandas_object(frame, index=False).to_numpy()
        return cls("frame", None, sha256(repr(list(frame.columns)).encode() + rows.tobytes()).hexdigest())

    @classmethod
    def of_settings(cls, study: Study) -> Input:
        return cls("settings", None, sha256(study.model_dump_json(exclude_unset=True).encode()).hexdigest())


@dataclass(frozen=True, slots=True)
class Provenance:
    study: Study
    inputs: Sequence[Input]
    replaced: Sequence[str]
    split: bool

    @property
    def versions(self) -> dict[str, str]:
        return {"reportgen": __version__, "Python": platform.python_version()} | {n: version(n) for n in LIBRARIES}

    def section(self, say: Wording) -> Section:
        versions = [f"{name} {number}" for name, number in self.versions.items()]
        made = say("record.made", program=versions[0], versions=say.listing(versions[1:]), seed=str(SEED))
        replaced = (
            say("record.replaced", passages=say.listing(self.replaced)) if self.replaced else say("record.standard")
        )
        inputs = [say(f"record.{i.role}", name=i.path.name if i.path else "", digest=i.sha256) for i in self.inputs]
        return Section("record", None, [Paragraph(made), Bullets([*inputs, replaced])])

    def file(self, folder: Path, files: Mapping[str, bytes]) -> dict[str, Any]:
        """record.json's content. Paths are relative to the output folder."""
        return {
            "schema": SCHEMA,
            "versions": self.versions,
            "seed": SEED,
            "inputs": [
                {"role": i.role, "path": i.path and relative_to(folder, i.path), "sha256": i.sha256}
                for i in self.inputs
            ],
            "replaced": list(self.replaced),
            "split": self.split,
            "study": self.study.model_dump(mode="json", exclude_unset=True, context={"folder": folder}),
            "files": {name: sha256(content).hexdigest() for name, content in files.items()},
        }


def inputs(study: Study, file: Path | None, frame: pd.DataFrame | None, templates: Sequence[Path]) -> list[Input]:
    found = [] if frame is None else [Input.of_frame(frame)]
    found += [Input.of_file("data", path) for path in source_files(study) if frame is None or path != study.data]
    found += [Input.of_file("study", file) if file else Input.of_settings(study)]
    return found + [Input.of_file("template", path) for path in templates]


def read(folder: Path) -> dict[str, Any]:
    """The record in an output folder."""
    try:
        record: dict[str, Any] = json.loads((folder / NAME).read_bytes())
        names = [PurePosixPath(name) for name in record["files"].keys()]  # noqa: SIM118
    except OSError as error:
        raise InputError(f"Cannot read {folder / NAME}: {error.strerror}. Is that a report's folder?") from None
    except ValueError, LookupError, TypeError, AttributeError:
        raise InputError(f"{folder / NAME} is not a record that reportgen wrote.") from None
    # A later run clears these files away, so none may lie outside the folder.
    if any(not (folder / name).resolve().is_relative_to(folder.resolve()) for name in names):
        raise InputError(f"{folder / NAME} names a file outside its folder, so reportgen did not write it.")
    return record


def delivered(folder: Path) -> dict[str, str]:
    """The files of the folder's last run, with their SHA-256; none if it has no record."""
    try:
        files = read(folder)["files"]
    except InputError:
        return {}
    return dict(files) | {NAME: sha256((folder / NAME).read_bytes()).hexdigest()}

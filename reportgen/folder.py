"""Puts a run's files into the output folder: all of them or none."""

from collections.abc import Collection, Mapping
from hashlib import sha256
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from reportgen.errors import InputError


def check(folder: Path) -> None:
    """Refuse a folder that cannot be made, before any time is spent."""
    nearest = next(path for path in (folder.absolute(), *folder.absolute().parents) if path.exists())
    if not nearest.is_dir():
        raise InputError(f"Cannot write the report into {folder}: {nearest.name} is a file. Choose another folder.")


def deliver(folder: Path, files: Mapping[str, bytes], earlier: Mapping[str, str], inputs: Collection[Path]) -> None:
    """Write `files`, and clear away those of the `earlier` run, which are given by name with their SHA-256.

    A file that is not as a run wrote it holds somebody's work, so it is renamed, never lost.
    """
    protected = {path.resolve() for path in inputs}
    if clash := [name for name in files if (folder / name).resolve() in protected]:
        raise InputError(f"{folder / clash[0]} is one of the study's own files. Choose another output folder.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=folder, prefix=".writing-") as scratch:
            moves = []
            for at, path in enumerate(folder / name for name in {**earlier, **files}):
                if path.is_file() and path.resolve() not in protected:
                    name = path.relative_to(folder).as_posix()
                    ours = earlier.get(name) == sha256(path.read_bytes()).hexdigest()
                    moves.append((path, Path(scratch, f"old-{at}") if ours else _aside(path)))
            for at, (name, content) in enumerate(files.items()):
                (staged := Path(scratch, f"new-{at}")).write_bytes(content)
                moves.append((staged, folder / name))
            _move_all(moves)
        for parent in {(folder / name).parent for name in earlier} - {folder}:
            if parent.is_dir() and not any(parent.iterdir()):
                parent.rmdir()
    except OSError as error:
        raise InputError(
            f"Cannot write the report into {folder}: {error.strerror}. "
            "Close any of its files that are open, or choose another output folder."
        ) from error


def _aside(path: Path) -> Path:
    return next(new for at in count(1) if not (new := path.with_name(f"superseded-{at}-{path.name}")).exists())


def _move_all(moves: list[tuple[Path, Path]]) -> None:
    begun = []
    try:
        for source, target in moves:
            begun.append((source, target))
            target.parent.mkdir(exist_ok=True)
            source.rename(target)
    except BaseException:
        for source, target in reversed(begun):
            if not source.exists():
                target.rename(source)
        raise

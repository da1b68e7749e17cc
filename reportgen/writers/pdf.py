"""A document as a tagged PDF/A file. Light to import, so that a command can start its `Press` before all else."""

import contextlib
import io
import os
import pickle
import subprocess
import sys
from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Self

from reportgen.errors import InputError

if TYPE_CHECKING:
    from reportgen.document.blocks import Document
    from reportgen.writers.pdf_pages import Typesetter

NO_PANGO = """\
The PDF needs the Pango library, which was not found. Install it and run again:
  Windows  install MSYS2 (https://www.msys2.org) and, in its shell, run: pacman -S mingw-w64-x86_64-pango
  macOS    brew install pango
  Linux    apt install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0   (or: dnf install pango)"""


class MissingPango(InputError):
    """Only the PDF cannot be made."""


def typesetter() -> Typesetter:
    try:
        # Without Pango, WeasyPrint prints a banner before it fails.
        with contextlib.redirect_stdout(io.StringIO()):
            import weasyprint  # noqa: F401
    except OSError as error:
        raise MissingPango(NO_PANGO) from error
    from reportgen.writers.pdf_pages import Typesetter

    return Typesetter()


def write(document: Document, figures: Mapping[str, str]) -> bytes:
    """The PDF, made in this process."""
    return typesetter().write(document, lambda: figures)


class Press:
    """Makes PDFs in a second process, which loads its libraries while this one computes, and lays out pages while
    this one draws. For each report call `lay_out`, `place` and `collect`; only the last waits.
    """

    def __enter__(self) -> Self:
        # Not multiprocessing, which would run the user's script again. It imports from our path and no other.
        command = [sys.executable, "-P", "-m", "reportgen.writers.pdf_worker"]
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))}
        self._worker = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment)
        assert self._worker.stdin and self._worker.stdout
        self._orders, self._replies = self._worker.stdin, self._worker.stdout
        return self

    def __exit__(self, *exception: object) -> None:
        # The worker leaves as soon as its input ends, as it also does if this process is killed.
        with contextlib.suppress(OSError):
            self._orders.close()
        self._replies.close()
        self._worker.wait()

    def lay_out(self, document: Document) -> None:
        self._send(document)

    def place(self, figures: Mapping[str, str]) -> None:
        self._send(dict(figures))

    def collect(self) -> bytes:
        try:
            reply: bytes | Exception = pickle.load(self._replies)
        except EOFError, pickle.UnpicklingError:
            raise RuntimeError(f"The process that makes the PDF stopped with status {self._worker.wait()}.") from None
        if isinstance(reply, Exception):
            raise reply
        return reply

    def _send(self, order: object) -> None:
        message = io.BytesIO()
        _Pickler(message).dump(order)
        # If the worker has died, `collect` says so.
        with contextlib.suppress(OSError):
            pickle.dump(message.getvalue(), self._orders)
            self._orders.flush()


class _Pickler(pickle.Pickler):
    """Leaves out each figure's `draw`, which holds the data."""

    def reducer_override(self, value: Any) -> Any:
        if type(value).__name__ == "Figure" and value.draw is not None:
            return replace(value, draw=None).__reduce_ex__(pickle.DEFAULT_PROTOCOL)
        return NotImplemented

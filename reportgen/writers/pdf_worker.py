"""The second process of a `Press`. It reads a document and then its figures, and answers with a PDF or an error."""

import gc
import os
import pickle
import shutil
import signal
import sys
import tempfile
import threading
import traceback
from functools import cache
from queue import SimpleQueue
from typing import NoReturn

from reportgen.errors import InputError
from reportgen.writers import pdf


def _leave(status: int) -> NoReturn:
    shutil.rmtree(tempfile.gettempdir(), ignore_errors=True)
    os._exit(status)


def _listen(orders: SimpleQueue[bytes]) -> None:
    """Keeps the pipe empty, so that the command never waits on it, and ends the process when the pipe closes."""
    try:
        while True:
            orders.put(pickle.load(sys.stdin.buffer))
    finally:
        _leave(0)


def _serve(orders: SimpleQueue[bytes]) -> NoReturn:
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Whatever a library prints must not enter the replies.
    try:
        typesetter = pdf.typesetter()
        typesetter.warm_up()
    except pdf.MissingPango:
        typesetter = None
    gc.freeze()
    while True:
        order, figures = orders.get(), cache(lambda: pickle.loads(orders.get()))
        reply: bytes | Exception
        try:
            reply = typesetter.write(pickle.loads(order), figures) if typesetter else pdf.MissingPango(pdf.NO_PANGO)
        except InputError as error:
            reply = error
        except Exception:
            reply = RuntimeError(f"The PDF could not be made.\n{traceback.format_exc()}")
        figures()
        pickle.dump(reply, replies)
        replies.flush()
        if orders.empty():
            gc.collect()


def main() -> None:
    gc.disable()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the command, which then closes the pipe.
    tempfile.tempdir = tempfile.mkdtemp(prefix="reportgen-")  # WeasyPrint copies the fonts there.
    orders: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(orders,), daemon=True).start()
    try:
        _serve(orders)
    except BrokenPipeError:
        _leave(0)
    except BaseException:
        traceback.print_exc()
        _leave(1)


if __name__ == "__main__":
    main()

"""The second process of a `Press`. It reads a document and then its figures, and answers with a PDF or an error."""

import gc
import os
import pickle
import shutil
import signal
import tempfile
import threading
import traceback
from functools import cache
from queue import SimpleQueue
from typing import BinaryIO, NoReturn

from reportgen.errors import InputError
from reportgen.writers import pdf


def _leave(status: int) -> NoReturn:
    # The other thread may still be writing to the folder, and would complain of losing it.
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    for _ in range(3):
        shutil.rmtree(tempfile.gettempdir(), ignore_errors=True)
    os._exit(status)


def _listen(pipe: BinaryIO, orders: SimpleQueue[bytes]) -> None:
    """Keeps the pipe empty, so that the command never waits on it, and ends the process when the pipe closes."""
    try:
        while True:
            orders.put(pickle.load(pipe))
    finally:
        _leave(0)


def _serve(orders: SimpleQueue[bytes], replies: BinaryIO) -> NoReturn:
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
    # The pipes get descriptors of their own. What a library prints must not enter the replies, and on Windows a
    # waiting read of standard input can block the loading of a DLL.
    pipe, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    orders: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(pipe, orders), daemon=True).start()
    try:
        _serve(orders, replies)
    except BrokenPipeError:
        _leave(0)
    except BaseException:
        traceback.print_exc()
        _leave(1)


if __name__ == "__main__":
    main()

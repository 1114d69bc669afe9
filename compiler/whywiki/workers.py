"""Worker processes that never outlive the command."""

import gc
import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from whywiki.errors import WhywikiError

if TYPE_CHECKING:
    from concurrent.futures import Executor


def cores() -> int:
    usable: Any = getattr(os, "sched_getaffinity", None)
    return len(usable(0)) if usable else os.cpu_count() or 1


@contextmanager
def worker_pool(workers: int, *, collecting: bool = True) -> Iterator["Executor"]:
    """Unless `collecting`, the workers run with the garbage collector off."""
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

    pool = ProcessPoolExecutor(workers, initializer=_start, initargs=(collecting,))
    try:
        yield pool
    except BrokenExecutor:
        raise WhywikiError("A worker process was killed, perhaps for lack of memory.") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start(collecting: bool) -> None:
    from multiprocessing import parent_process
    from threading import Thread

    def end_with_parent() -> None:
        # The worker of a killed command would wait for work for ever.
        if parent := parent_process():
            parent.join()
            os._exit(1)

    Thread(target=end_with_parent, daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to report
    if not collecting:
        gc.disable()
        gc.freeze()  # or a collection by hand would copy every page inherited from the parent

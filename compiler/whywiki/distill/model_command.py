"""Reaching a model through a program, such as `claude -p`."""

import contextlib
import os
import shlex
import shutil
import signal
import subprocess
import tempfile
import threading
from pathlib import Path

from whywiki.distill.models import MAX_REPLY_BYTES, NoReply, detail_of, within_limit
from whywiki.errors import WhywikiError
from whywiki.vault.privacy.masking import Masker


class ModelCommand:
    """A program that gets the prompt on stdin. No shell runs, and no record is in its arguments."""

    def __init__(self, line: str, timeout: float, mask: Masker) -> None:
        self._mask = mask
        try:
            words = shlex.split(line.replace("\\", "\\\\") if os.name == "nt" else line)
        except ValueError as error:
            raise WhywikiError(f"--command: {error}") from None
        if not (program := words and shutil.which(os.path.expanduser(words[0]))):
            raise WhywikiError(f"--command: there is no program {''.join(words[:1])!r}")
        self._arguments, self._timeout = [program, *words[1:]], timeout
        self.name = self.place = Path(words[0]).name  # its arguments may hold a key
        self._running: set[subprocess.Popen[bytes]] = set()
        self._starting, self._is_stopped = threading.Lock(), False

    def stop(self) -> None:
        """End the programs that other threads are waiting for, and start no more."""
        with self._starting:
            self._is_stopped = True
        for process in list(self._running):
            _end(process)

    def ask(self, prompt: str) -> str:
        # Files, since a pipe stays open as long as any process that the command left behind.
        with tempfile.TemporaryFile() as reply, tempfile.TemporaryFile() as errors:
            with self._starting:
                if self._is_stopped:
                    raise NoReply("the run was stopped", may_pass=False)
                process = subprocess.Popen(
                    self._arguments,
                    stdin=subprocess.PIPE,
                    stdout=reply,
                    stderr=errors,
                    start_new_session=True,
                )
                self._running.add(process)
            try:
                process.communicate(prompt.encode(), self._timeout)
            except subprocess.TimeoutExpired:
                raise NoReply(f"no answer in {self._timeout:g} s") from None
            finally:
                _end(process)
                self._running.discard(process)
            reply.seek(0)
            errors.seek(0)
            data = reply.read(MAX_REPLY_BYTES + 1)
            if process.returncode:
                said = (errors.read(MAX_REPLY_BYTES) or data).decode(errors="replace")
                detail = detail_of(said, self._mask)
                raise NoReply(f"{self.name} exited with {process.returncode}: {detail}")
            return within_limit(data).decode("utf-8-sig", "replace")


def _end(process: "subprocess.Popen[bytes]") -> None:
    """Kill a process with its children, which would go on spending."""
    if process.poll() is None:
        if hasattr(os, "killpg"):
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
        process.kill()
        process.wait()

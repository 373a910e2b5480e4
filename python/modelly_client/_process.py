"""The program's process, which answers one line of JSON with one or more others."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import threading
import weakref
from typing import Any

from ._errors import ModelError, SettingError

# It begins each reply, and so tells a reply from anything that the model prints.
_MARK = b"\x1e"

Reply = dict[str, Any]


def find(program: str) -> str:
    """A wheel puts its program beside Python's own scripts, which need not be on the path."""
    found = shutil.which(program, path=sysconfig.get_path("scripts")) or shutil.which(program)
    if found is None:
        raise FileNotFoundError(f"there is no program `{program}`; build it with `cargo build --release`")
    return os.path.realpath(found)


def _plain(value: object) -> object:
    """NumPy's and pandas's values and arrays, ranges and paths, as JSON has them."""
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, range):
        return list(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    raise SettingError(f"{value!r} cannot be a parameter")


def _end(child: "subprocess.Popen[bytes]", parent: int) -> None:
    # After a fork, the copy must leave the original's process alone.
    if os.getpid() == parent:
        with child:
            child.kill()


class Process:
    """It is started when it is first asked something, and again if it has ended since."""

    def __init__(self, program: str) -> None:
        self.program = program
        self._child: subprocess.Popen[bytes] | None = None
        self._owner: tuple[int, int, str] | None = None
        self._lock = threading.Lock()

    def __reduce__(self) -> tuple[type["Process"], tuple[str]]:
        return type(self), (self.program,)

    def ask(self, query: Reply) -> list[Reply]:
        try:
            line = json.dumps(query, default=_plain, allow_nan=False).encode() + b"\n"
        except ValueError as error:
            raise SettingError(str(error)) from None
        with self._lock:
            try:
                replies = self._converse(line)
            except BaseException:
                # This is also how Ctrl-C stops a run.
                self.stop()
                raise
        errors = {"refused": SettingError, "error": ModelError}
        if replies[-1]["is"] in errors:
            raise errors[replies[-1]["is"]](replies[-1]["message"])
        return replies

    def stop(self) -> None:
        if self._child is not None:
            self._child = None
            self._finalizer()

    def _running(self) -> "subprocess.Popen[bytes]":
        # A rebuilt program, a fork of Python and a change of directory each need a new process.
        owner = (os.getpid(), os.stat(self.program).st_mtime_ns, os.getcwd())  # noqa: PTH109, PTH116
        if self._child is None or owner != self._owner or self._child.poll() is not None:
            self.stop()
            pipe = subprocess.PIPE
            self._child = subprocess.Popen(
                [self.program, "--stdio"], stdin=pipe, stdout=pipe, bufsize=1 << 16
            )
            self._finalizer = weakref.finalize(self, _end, self._child, os.getpid())
            self._owner = owner
        return self._child

    def _converse(self, query: bytes) -> list[Reply]:
        child, replies = self._running(), []
        assert child.stdin
        assert child.stdout
        child.stdin.write(query)
        child.stdin.flush()
        for line in child.stdout:
            printed, mark, reply = line.partition(_MARK)
            if printed:
                sys.stdout.write(printed.decode(errors="replace"))
            if mark:
                replies.append(json.loads(reply))
                if replies[-1]["is"] != "file":
                    return replies
                replies[-1]["contents"] = child.stdout.read(replies[-1]["bytes"])
        raise ModelError(f"{self.program} ended with status {child.wait()}, before it had answered")

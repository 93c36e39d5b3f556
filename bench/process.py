"""Runs one measured program to its end, and reads what it printed."""

import contextlib
import os
import shlex
import signal
import subprocess
import tempfile
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

TIME_LIMIT_SECONDS = 300


class RunError(Exception):
    """A program gave no reading."""


@dataclass(frozen=True)
class Finished:
    output: str
    peak_megabytes: float  # never less than this driver's own size, which a child inherits

    def numbers(self, label: str) -> list[float]:
        """The numbers on the line that starts with `label`."""
        for words in map(str.split, self.output.splitlines()):
            if words[:1] == [label]:
                with contextlib.suppress(ValueError):
                    return [float(word) for word in words[1:]]
        raise RunError(f"no line of numbers after '{label}' in this output:\n{self.output}")


def run(command: Sequence[str | Path], variables: Mapping[str, str] | None = None) -> Finished:
    """`variables` are added to the program's environment."""
    environment = {**os.environ, **(variables or {})}
    words = [str(word) for word in command]
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        try:
            # In a group of its own, so that a wrapper such as xvfb-run can be stopped with its children.
            child = subprocess.Popen(
                words, stdin=subprocess.DEVNULL, stdout=log, stderr=log, env=environment, process_group=0
            )
        except OSError as error:
            raise RunError(str(error)) from error

        def stop() -> None:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(child.pid, signal.SIGTERM)

        watchdog = threading.Timer(TIME_LIMIT_SECONDS, stop)
        watchdog.start()
        try:
            _, status, usage = os.wait4(child.pid, 0)
        except KeyboardInterrupt:
            stop()
            raise
        finally:
            watchdog.cancel()
        child.returncode = os.waitstatus_to_exitcode(status)
        log.seek(0)
        output = log.read()
    if child.returncode != 0:
        raise RunError(f"{shlex.join(words)} ended with status {child.returncode}:\n{output}")
    return Finished(output, usage.ru_maxrss / 1024)

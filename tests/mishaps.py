"""Things that go wrong with a computer, on request."""

import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest


@contextmanager
def full_disk(room):
    """No file can grow past `room` bytes, in this process or in those that it starts."""
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@contextmanager
def other_copy(code):
    """Runs `code` in another Python up to its first line of output; kills it after the block."""
    script = f"{code}\nimport time\nprint(flush=True)\ntime.sleep(120)"
    command = [sys.executable, "-u", "-c", script]
    with subprocess.Popen(
        command, cwd=Path(__file__).parents[1], stdout=subprocess.PIPE
    ) as process:
        try:
            assert process.stdout.readline()
            yield
        finally:
            process.kill()


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)

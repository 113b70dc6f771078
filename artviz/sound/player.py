"""Playing a stretch of a recording, and knowing which moment of it is being heard."""

import itertools
import queue
import threading
import time
from collections import deque
from collections.abc import Iterator
from typing import Any

import numpy as np
import soxr

from artviz.base.signals import Array
from artviz.data.audio import Audio
from artviz.sound.devices import open_output
from artviz.sound.stretch import stretched

_BLOCK = 1024
_BUFFER_SECONDS = 0.15  # So long may other threads keep the GIL before a gap is heard.
_BLOCKS_AT_START, _BLOCKS_AHEAD = 16, 128
_TAIL_SECONDS = 0.05  # Of silence, lest a driver that understates its delay cut off the end.
_VANISHED_SECONDS = 2.0


class Player:
    """One sound at a time, on the default output."""

    def __init__(self) -> None:
        self._playback: _Playback | None = None

    def play(
        self, audio: Audio, start: float, end: float, loop: bool = False, speed: float = 1.0
    ) -> None:
        """Start playing, and return at once. A `speed` below 1 slows it and keeps the pitch."""
        self.stop()
        part = audio.between(start, end)
        if len(part.samples):
            self._playback = _Playback(part, max(start, 0.0), loop, speed)

    def stop(self) -> None:
        if self._playback:
            self._playback.stop()
        self._playback = None

    @property
    def position(self) -> float | None:
        """The time in the audio that is being heard; None when nothing is playing."""
        return self._playback.position if self._playback else None

    @property
    def problem(self) -> str | None:
        """Why playing ended before its time."""
        return self._playback.problem if self._playback else None


class _Playback:
    """A thread prepares blocks and owns the stream; the device's callback only copies them."""

    def __init__(self, audio: Audio, start: float, loop: bool, speed: float) -> None:
        self.problem: str | None = None
        self._audio, self._start, self._loop, self._speed = audio, start, loop, speed
        self._lap = round(len(audio.samples) / speed) / audio.rate
        self._ready: queue.Queue[bytes] = queue.Queue(_BLOCKS_AHEAD)
        self._sent = 0.0
        """Seconds of sound that the device has been given."""
        self._origins: deque[float] = deque(maxlen=16)
        """When, by each of the last callbacks, the sound began."""
        self._over = threading.Event()
        self._stream = open_output(callback=self._fill, blocksize=_BLOCK, latency=_BUFFER_SECONDS)
        self._rate, self._latency = self._stream.samplerate, self._stream.latency
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    @property
    def position(self) -> float | None:
        if self._over.is_set():
            return None
        heard = self._heard()
        into_lap = heard % self._lap if self._loop else min(heard, self._lap)
        return self._start + self._speed * into_lap

    def stop(self) -> None:
        self._over.set()
        self._thread.join(_VANISHED_SECONDS)  # A driver that hangs must not hang the window.

    def _heard(self) -> float:
        """Seconds so far. Waiting for the GIL makes a callback late, never early."""
        origin = min(self._origins.copy(), default=float("inf"))
        return max(0.0, min(time.perf_counter() - origin, self._sent))

    def _run(self) -> None:
        import sounddevice

        try:
            self._feed()
        except (queue.Full, sounddevice.PortAudioError):
            self.problem = "The sound output stopped. Was it unplugged?"
        finally:
            self._over.set()
            self._stream.close()

    def _feed(self) -> None:
        blocks = self._blocks()
        for block in itertools.islice(blocks, _BLOCKS_AT_START):
            self._ready.put(block)
        self._stream.start()
        for block in blocks:
            ended = not self._loop and self._heard() > self._lap + _TAIL_SECONDS
            if ended or self._over.is_set():
                return
            self._ready.put(block, timeout=_VANISHED_SECONDS)

    def _blocks(self) -> Iterator[bytes]:
        """The sound at the device's rate, and silence ever after."""
        resampler = soxr.ResampleStream(self._audio.rate, self._rate, 1)
        held = np.zeros(0, np.float32)
        for piece in self._pieces():
            held = np.concatenate([held, resampler.resample_chunk(piece.astype(np.float32))])
            while len(held) >= _BLOCK:
                yield held[:_BLOCK].tobytes()
                held = held[_BLOCK:]

    def _pieces(self) -> Iterator[Array]:
        yield from stretched(self._audio, self._speed)
        while self._loop:
            yield from stretched(self._audio, self._speed)
        yield from itertools.repeat(np.zeros(_BLOCK, np.float32))

    def _fill(self, output: Any, frames: int, times: Any, status: object) -> None:
        now = time.perf_counter()
        if self._ready.empty():
            output[:] = bytes(len(output))
            return
        output[:] = self._ready.get()
        due = times.outputBufferDacTime  # Some drivers report no times.
        delay = due - times.currentTime if due else self._latency
        self._origins.append(now + delay - self._sent)
        self._sent += frames / self._rate

"""Sound files, in any format that libsndfile reads, and the sound inside MVIEW files."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import soundfile

from artviz.base.errors import ArtvizError
from artviz.base.files import atomic
from artviz.base.limits import MAX_AUDIO_SAMPLES, MAX_AUDIO_SECONDS
from artviz.base.signals import Array
from artviz.data.audio import Audio
from artviz.formats.mview import is_mview, read_mview
from artviz.formats.samples import checked_audio
from artviz.formats.wav import mended_wav

AUDIO_SUFFIXES = (
    *(".wav", ".wave", ".flac", ".aif", ".aiff", ".aifc", ".sph", ".nist", ".au", ".snd"),
    *(".caf", ".w64", ".rf64", ".voc", ".sf", ".ogg", ".oga", ".opus", ".mp3"),
)
SHORTEST_SECONDS = 0.1
_FULL_SCALE = 2**15
_BLOCK_SAMPLES = 2**18
_UNKNOWN_LENGTH = 2**63 - 1


class _Stream(soundfile.SoundFile):
    """soundfile seeks after every read, which fails in a FLAC file that states no length."""

    def seekable(self) -> bool:
        return False


def is_audio(path: Path) -> bool:
    return path.suffix.lower() in AUDIO_SUFFIXES


def read_audio(path: Path) -> Audio:
    """The recording as mono. The content decides the format, whatever the suffix says."""
    if is_mview(path):
        if audio := read_mview(path).audio:
            return audio
        raise ArtvizError(f"{path.name} holds no sound.")
    try:
        mean, energies, rate = _mix(path, slice(None))
        # Channels out of phase cancel in the mean, and an unused one only adds noise.
        if len(energies) > 1 and _energy(mean) < 0.3 * energies.max():
            loudest = int(energies.argmax())
            mean, _, _ = _mix(path, slice(loudest, loudest + 1))
    except soundfile.LibsndfileError as error:
        raise ArtvizError(
            f"{path.name} is damaged or is not sound that artviz reads "
            f"({error.error_string.rstrip('.')}). Save it as WAV or FLAC."
        ) from error
    return checked_audio(path, mean, rate)


def write_audio(path: Path, audio: Audio) -> None:
    """Write 16-bit samples, in the format that the suffix names."""
    whole = np.clip(np.rint(audio.samples * _FULL_SCALE), -_FULL_SCALE, _FULL_SCALE - 1)
    encoded = io.BytesIO()  # libsndfile would not say that the disk is full.
    try:
        soundfile.write(encoded, whole.astype(np.int16), audio.rate, format=path.suffix[1:])
    except (ValueError, soundfile.LibsndfileError) as error:
        raise ArtvizError(f"Cannot write sound as {path.name}. Use .wav or .flac.") from error
    with atomic(path) as draft:
        draft.write_bytes(encoded.getbuffer())


def audio_problem(audio: Audio) -> str | None:
    """What a user should be told about a recording before trusting its analysis, if anything."""
    return why_unusable(audio) or _clipping(audio.samples)


def why_unusable(audio: Audio) -> str | None:
    """The problems that leave nothing to analyse. Clipping is not one of them."""
    if audio.duration < SHORTEST_SECONDS:
        return (
            f"The recording is too short: {audio.duration * 1000:.0f} ms, "
            f"where {SHORTEST_SECONDS * 1000:.0f} ms is the least."
        )
    if np.ptp(audio.samples) <= 2 / _FULL_SCALE:  # Dither alone spans two steps.
        return "The recording is silent. Check the microphone, and that artviz may use it."
    return None


def _clipping(samples: Array) -> str | None:
    """Clipping leaves flat tops, at whatever level the recording was scaled to afterwards."""
    flat = 0
    for level in (samples.min(), samples.max()):
        at = samples == level
        flat += int(np.count_nonzero(at[2:] & at[1:-1] & at[:-2])) if abs(level) > 0.01 else 0
    if flat < 0.0005 * len(samples):
        return None
    return "The recording is clipped, so results may be off. Lower the input level and try again."


def _mix(path: Path, channels: slice) -> tuple[Array, Array, int]:
    """The mean of `channels`, the energy of each, and the rate.

    Memory grows with what is really decoded, not with what the header claims.
    """
    mean, energies = bytearray(), np.zeros(1)
    with _opened(path) as sound:
        if sound.frames != _UNKNOWN_LENGTH:
            _check_length(path, sound.frames, sound.samplerate)
        while len(block := sound.read(_BLOCK_SAMPLES // sound.channels, "float32")):
            if sound.channels > 1:
                rows = np.ascontiguousarray(block.T[channels])
                energies = energies + [_energy(row) for row in rows]
                with np.errstate(all="ignore"):
                    block = rows.mean(axis=0)
            mean += block.data
            _check_length(path, len(mean) // block.itemsize, sound.samplerate)
        return np.frombuffer(mean, np.float32), energies, sound.samplerate


def _check_length(path: Path, frames: int, rate: int) -> None:
    longest = min(MAX_AUDIO_SECONDS * rate, MAX_AUDIO_SAMPLES)
    if frames > longest:
        raise ArtvizError(
            f"{path.name} is too long, or its header is damaged: at {rate:,} Hz "
            f"the limit is {longest // rate // 60} minutes. Cut it into parts."
        )


def _energy(samples: Array) -> float:
    return float(np.einsum("i,i", samples, samples, dtype=float))


@contextmanager
def _opened(path: Path) -> Iterator[_Stream]:
    # Python opens the file: its errors name the cause, and it takes any name on any system.
    with path.open("rb") as file:
        source = mended_wav(path) or file.fileno()
        with _Stream(source, closefd=False) as sound:
            yield sound

"""The calls to the VocalTractLab library. They belong in a worker process: see `synthesiser`."""

from pathlib import Path
from types import ModuleType

import numpy as np

from artviz.base.errors import ArtvizError
from artviz.base.signals import Array, interpolate
from artviz.data.score import Score

AUDIO_RATE = 44_100
SENSOR_RATE = 50
CHANNELS = tuple(f"{name}_{axis}" for name in ("ul", "ll", "li", "tt", "tb", "td") for axis in "xy")

_STATE_SAMPLES = 110
STATE_RATE = AUDIO_RATE / _STATE_SAMPLES
_SURFACES = (4, 5, 16)  # Upper lip, lower lip and tongue.
_INCISOR_CM = (4.7, -0.6)


def library() -> ModuleType:
    try:
        import vocaltractlab_cython
    except (ImportError, OSError) as error:
        raise ArtvizError(
            "the package vocaltractlab-cython cannot be loaded here. "
            "Scores can still be made, edited and exported."
        ) from error
    return vocaltractlab_cython


def states(score: Score) -> tuple[Array, Array]:
    """The tract's and the glottis's parameters, a row for each step of STATE_RATE.

    Its files go in the working folder: on Windows the library can only open ASCII paths.
    """
    Path("score.ges").write_text(score.xml(), encoding="utf-8")
    library().gesture_file_to_motor_file("score.ges", "score.tract")
    lines = Path("score.tract").read_text(encoding="ascii").splitlines()
    rows = [line for line in lines if not line.startswith("#")][2:]
    return np.loadtxt(rows[1::2], ndmin=2), np.loadtxt(rows[::2], ndmin=2)


def sound(score: Score) -> Array:
    """Samples at AUDIO_RATE."""
    return library().synth_block(*states(score), _STATE_SAMPLES)


def movements(score: Score) -> Array:
    """CHANNELS at SENSOR_RATE."""
    tract, _ = states(score)
    steps = np.arange(0, len(tract), STATE_RATE / SENSOR_RATE)
    return np.array([sensors(state) for state in interpolate(tract, steps)])


def sensors(tract: Array) -> Array:
    """CHANNELS for one state of the tract, in mm from the edge of the upper incisors.

    These are the vertices of VocalTractLab's own EMA export, which its Python package leaves out.
    """
    upper, lower, tongue = (library().get_surface_vertices(tract, each) for each in _SURFACES)
    # The lower lip's surface begins at the jaw's sensor.
    points = np.array([upper[-1, -1], lower[-1, -1], lower[-1, 0], *tongue[[30, 20, 10], 5]])
    return ((points[:, :2] - _INCISOR_CM) * (-10, 10)).ravel()

"""Colours with a meaning, the same on screen and in print.

They follow Okabe and Ito's set, which colour-blind viewers can tell apart.
"""

from artviz.data.phones import Manner

ESTIMATED = "#D55E00"
MMSE = "#56B4E9"
SYNTHETIC = "#009E73"
IMITATION = "#0072B2"
PINNED = ("#8877DD", "#CC79A7", "#E69F00")
MANNER: dict[Manner, str] = {
    "vowel": "#E69F00",
    "stop": "#0072B2",
    "fricative": "#009E73",
    "approximant": "#CC79A7",
    "nasal": "#56B4E9",
}

"""The generic head, fitted to a speaker and moved by sensors. Points are x + iy in mm."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from artviz.base.signals import Array
from artviz.data.tracks import TONGUE
from artviz.kinematics import template
from artviz.kinematics.curves import rounded
from artviz.kinematics.outline import Anatomy

_SIZES = (0.92, 1.15)  # Of a speaker's head, relative to the template.
_PINNED = ("ul", "ll", "v")
_PIN_REACH = 22.0  # mm over which the face bends to meet a sensor.
_BEND_REACH = 14.0  # mm over which a tongue sensor pulls the surface.
_ON_INCISOR = 7.0  # mm
_JAW_PER_LIP = 0.6  # Without a jaw sensor, the jaw is drawn following the lower lip.
_ALONG = np.concatenate([[0], np.abs(np.diff(template.TONGUE)).cumsum()])


@dataclass(frozen=True, eq=False)
class Pose:
    """The outlines that move, in the speaker's coordinates."""

    upper_lip: Array
    upper_red: Array
    lower_face: Array
    lower_red: Array
    mandible: Array
    lower_tooth: Array
    velum: Array
    tongue: Array
    tongue_base: Array
    genial_spine: complex
    sensed: slice
    """The stretch of `tongue` between its first and last sensor."""


class Head:
    """Turned and scaled to the sensors, then bent to meet the lips, the velum and the palate.

    The work is done in the template's frame, where the palate is above and the pharynx behind.
    """

    def __init__(self, anatomy: Anatomy) -> None:
        homes = _homes(anatomy)
        generic = _sensor_sites(homes)
        self._turn, self._shift = _similarity(generic, homes)
        self._homes = {name: self._inward(point) for name, point in homes.items()}
        self.palate = self._palate = None
        if anatomy.palate is not None:
            self.palate = rounded(anatomy.palate @ (1, 1j))
            self._palate = np.sort(self._inward(self.palate))

        self._pins = np.array([generic[name] for name in _PINNED if name in homes])
        pinned = np.array([self._homes[name] for name in _PINNED if name in homes])
        self._pulls = np.linalg.solve(self._nearness(self._pins), pinned - self._pins)

        # A jaw sensor near the incisor is on it, and places it; one further off is on the chin.
        incisor = self._rigid(template.LOWER_TOOTH)[0] - template.LOWER_TOOTH[0] + generic["li"]
        if abs(self._homes.get("li", np.inf) - incisor) < _ON_INCISOR:
            self._homes["li"] = incisor

        fit = self._fitted
        self._upper_lip, self._upper_red = fit(template.UPPER_LIP[0]), fit(template.UPPER_RED[0])
        self._lower_face, self._lower_red = fit(template.LOWER_FACE[0]), fit(template.LOWER_RED[0])
        self._mandible, self._lower_tooth = (
            self._rigid(template.MANDIBLE),
            self._rigid(template.LOWER_TOOTH),
        )
        self._tongue, self._tongue_base = fit(template.TONGUE), fit(template.TONGUE_BASE[0])
        self._velum, self._pharynx = fit(template.VELUM[0]), fit(template.PHARYNX)[::-1]
        self._roof = np.concatenate(
            [self._rigid(template.UPPER_TOOTH)[template.TOOTH_BACK], fit(template.PALATE)]
        )
        self._stations = self._tongue_stations()

    def still(self, points: Array) -> Array:
        """Points of the template on this speaker."""
        return self._outward(self._fitted(points))

    def bone(self, points: Array) -> Array:
        """The same for what keeps its shape."""
        return self._outward(self._rigid(points))

    def pose(self, sensors: Mapping[str, complex]) -> Pose:
        """With the sensors at these points. A part whose sensor is absent stays where it is."""
        at = {name: self._inward(point) for name, point in sensors.items() if name in self._homes}
        moved = {name: point - self._homes[name] for name, point in at.items()}
        drop = moved.get("li", _JAW_PER_LIP * moved.get("ll", 0j))
        incisor = template.SENSORS["li"]
        swing = 1j * (drop / (incisor - template.CONDYLE)).imag

        def jaw(points: Array | complex) -> Array | complex:
            return drop + swing * (points - incisor)

        def lower(points: Array, shares: Array) -> Array:
            lip = moved["ll"] - jaw(self._homes["ll"]) if "ll" in moved else 0
            return points + shares[0] * lip + shares[1] * jaw(points)

        velum = self._velum + template.VELUM.shares[0] * moved.get("v", 0)
        velum = self._before_pharynx(velum, gap=0)
        tongue, sensed = self._bent_tongue(at, jaw(self._tongue[0]))
        base = self._tongue_base + template.TONGUE_BASE.shares[0] * jaw(self._tongue_base)
        outlines = (
            self._upper_lip + template.UPPER_LIP.shares[0] * moved.get("ul", 0),
            self._upper_red + template.UPPER_RED.shares[0] * moved.get("ul", 0),
            lower(self._lower_face, template.LOWER_FACE.shares),
            lower(self._lower_red, template.LOWER_RED.shares),
            self._mandible + jaw(self._mandible),
            self._lower_tooth + jaw(self._lower_tooth),
            velum,
            self._below_roof(self._before_pharynx(tongue, gap=2), velum),
            base,
            template.GENIAL_SPINE + jaw(template.GENIAL_SPINE),
        )
        return Pose(*map(self._outward, outlines), sensed)

    def _bent_tongue(self, at: Mapping[str, complex], floor: complex) -> tuple[Array, slice]:
        """The smoothest bend through the sensors that keeps the tongue on its floor and root."""
        names = [name for name in self._stations if name in at]
        stations = [self._stations[name] for name in names]
        pulls = [at[name] - self._tongue[self._stations[name]] for name in names]
        distance = np.abs(_ALONG[:, None] - _ALONG[[0, *stations, -1]]) / _BEND_REACH * 1.4
        kernel = (1 + distance + distance**2 / 3) * np.exp(-distance)
        # The slack keeps two sensors that lie close together from tying a knot.
        among = kernel[[0, *stations, -1]] + 0.002 * np.eye(len(names) + 2)
        tongue = self._tongue + kernel @ np.linalg.solve(among, [floor, *pulls, 0])
        return tongue, slice(stations[0], stations[-1] + 1) if names else slice(0)

    def _tongue_stations(self) -> dict[str, int]:
        """Each tongue sensor's index on the outline: as far apart as they are at rest."""
        names = [name for name in TONGUE if name in self._homes]
        if not names:
            return {}
        first = _ALONG[np.abs(template.TONGUE - template.SENSORS[names[0]]).argmin()]
        steps = np.abs(np.diff([self._homes[name] for name in names])).clip(4, 28)
        along = first + np.concatenate([[0], steps.cumsum()])
        return {
            name: int(np.abs(_ALONG - s).argmin()) for name, s in zip(names, along, strict=True)
        }

    def _below_roof(self, points: Array, velum: Array) -> Array:
        roof = np.concatenate([self._roof, velum[: template.UVULA + 1]])
        lines = [roof] if self._palate is None else [roof, self._palate]
        # Past either end of a line, the limit rises rather than stops, which would leave a notch.
        limit = np.min([_height(line, points.real, rise=1.5) for line in lines], axis=0)
        return points.real + 1j * _soft_minimum(points.imag, limit)

    def _before_pharynx(self, points: Array, gap: float) -> Array:
        limit = np.interp(points.imag, self._pharynx.imag, self._pharynx.real) - gap
        return _soft_minimum(points.real, limit) + 1j * points.imag

    def _fitted(self, points: Array) -> Array:
        points = self._pinned(points)
        if self._palate is None:
            return points
        roof = self._pinned(np.concatenate([template.PALATE, template.VELUM.points[1:12]]))
        known = np.linspace(*self._palate.real[[0, -1]].clip(*roof.real[[0, -1]]), 60)
        rises = _height(self._palate, known) - _height(roof, known)
        # The roof meets the palate exactly; tissue further off follows it ever more loosely.
        x = points.real.clip(known[0], known[-1])
        beyond, above = points.real - x, points.imag - _height(roof, x)
        blur = 0.3 + 1.5 * np.hypot(beyond, above)
        weights = np.exp(-0.5 * ((x[:, None] - known) / blur[:, None]) ** 2)
        rise = weights @ rises / weights.sum(axis=1)
        reach_x = np.where(beyond < 0, 9 + 0.3 * above.clip(0), 16)
        reach_y = np.where(above < 0, 14, 45)
        return points + 1j * rise * np.exp(-((beyond / reach_x) ** 2) - (above / reach_y) ** 2)

    def _rigid(self, points: Array) -> Array:
        return points + (self._fitted(points) - points).mean()

    def _pinned(self, points: Array) -> Array:
        return points + self._nearness(points) @ self._pulls

    def _nearness(self, points: Array) -> Array:
        return np.exp(-0.5 * (np.abs(points[:, None] - self._pins) / _PIN_REACH) ** 2)

    def _inward(self, points: Array | complex) -> Array:
        return (points - self._shift) / self._turn

    def _outward(self, points: Array | complex) -> Array:
        return points * self._turn + self._shift


def _homes(anatomy: Anatomy) -> dict[str, complex]:
    """Where the speaker's sensors are in the template's pose."""
    homes = {name: complex(*xy) for name, xy in {**anatomy.rest, **anatomy.shut}.items()}
    if "ul" in homes and "ll" in homes:
        # The nose belongs above the resting upper lip, however far that reaches down to close.
        lift = complex(*anatomy.rest["ul"]) - homes["ul"]
        homes |= {lip: homes[lip] + lift for lip in ("ul", "ll")}
    return homes


def _sensor_sites(homes: Mapping[str, complex]) -> dict[str, complex]:
    """Where on the template the sensors sit, judged by how far apart they stay on closed lips."""
    sites = dict(template.SENSORS)
    if "ul" in homes and "ll" in homes:
        spans = np.abs(template.LIP_SITES["ul"] - template.LIP_SITES["ll"])
        for lip, along in template.LIP_SITES.items():
            sites[lip] = np.interp(abs(homes["ul"] - homes["ll"]), spans, along)
    return sites


def _similarity(
    sites: Mapping[str, complex], homes: Mapping[str, complex]
) -> tuple[complex, complex]:
    """The a and b with which a * template + b comes closest to the sensors."""
    if not homes:
        return 1, 0
    # Labs agree on where a lip sensor goes far better than on the others.
    weights = np.array([1.0 if name in ("ul", "ll") else 0.25 for name in homes])
    generic = np.array([sites[name] for name in homes])
    own = np.array(list(homes.values()))
    centre, own_centre = (np.average(points, weights=weights) for points in (generic, own))
    upright = 100  # A prior, in mm², that decides when the sensors are few.
    turn = (weights * np.conj(generic - centre) * (own - own_centre)).sum() + upright
    size = abs(turn) / ((weights * np.abs(generic - centre) ** 2).sum() + upright)
    turn = np.clip(size, *_SIZES) * np.exp(1j * np.angle(turn))
    return turn, own_centre - turn * centre


def _height(line: Array, x: Array, rise: float = 0.0) -> Array:
    """Of a line from front to back; beyond its ends, it goes up with the slope `rise`."""
    known = np.maximum.accumulate(line.real)
    return np.interp(x, known, line.imag) + rise * np.abs(x - x.clip(known[0], known[-1]))


def _soft_minimum(a: Array, b: Array, width: float = 1.0) -> Array:
    """Never above either, and without a corner where they cross."""
    return np.minimum(a, b) - np.maximum(width - np.abs(a - b), 0) ** 2 / (4 * width)

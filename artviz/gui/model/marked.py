"""The user's landmarks, made ready for export."""

from collections.abc import Callable, Iterator, Sequence

from artviz.analysis.inverter import Inverter
from artviz.analysis.overlay import sources_of
from artviz.analysis.tokens import Measurement, measure_mark
from artviz.base.progress import Progress, tracked
from artviz.data.landmarks import LANDMARKS, Mark
from artviz.gui.model import work
from artviz.gui.model.session import Session
from artviz.speaker.anatomy import anatomy_of


def points(
    marks: Sequence[Mark], weights: work.Weights | None
) -> dict[str, list[tuple[float, str]]]:
    """A TextGrid's point tiers: one for each marked signal, and one for the keyframes."""
    tiers: dict[str, list[tuple[float, str]]] = {}
    for mark in marks:
        labels = (f"{landmark} {mark.name}".strip() for landmark in LANDMARKS)
        tiers.setdefault(f"{mark.signal} ({mark.origin})", []).extend(
            zip(mark.times, labels, strict=True)
        )
    if weights:
        tiers["SABR keyframes"] = [(float(time), "") for time in weights.sabr.keyframes]
    return tiers


def measurer(session: Session) -> Callable[[Progress], list[Measurement]]:
    """What measures, on any thread, the marks in all the utterances that are listed now."""
    speaker, document = session.speaker, session.document
    assert speaker
    marked = [
        (key, document.recording(key), edits, session.settings_for(key.startswith("/")))
        for key in session.listed()
        if (edits := document.edits(key)).marks
    ]

    def measure(progress: Progress) -> Iterator[Measurement]:
        for key, recording, edits, settings in tracked(marked, "Measuring the gestures", progress):
            name = key.rpartition("/")[2]
            loaded = work.load(name, recording.path if recording else speaker.corpus, progress)
            utterance, palate = (
                loaded.utterance,
                (loaded.anatomy or anatomy_of(speaker, progress)).palate,
            )
            estimated = any(mark.origin == "estimated" for mark in edits.marks) and utterance.audio
            estimate = (
                Inverter(utterance, speaker).estimate(settings, progress) if estimated else None
            )
            tracks = {each.tracks.origin: each.tracks for each in sources_of(utterance, estimate)}
            for mark in edits.marks:
                yield measure_mark(
                    name, tracks[mark.origin], mark, palate, edits.phones or utterance.phones
                )

    return lambda progress: list(measure(progress))

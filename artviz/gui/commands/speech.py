"""The commands that play, record and analyse."""

from functools import partial
from typing import TYPE_CHECKING

from artviz.gui.commands.command import Command, Menu, Test

if TYPE_CHECKING:
    from artviz.gui.window import Window


def sound_menu(w: "Window") -> Menu:
    microphone, transport, results, sound = w.microphone, w.transport, w.results, w.sounding

    def free_or(mode: str) -> Test:
        return lambda: w.session.speaker and not microphone.starting and sound.mode in ("", mode)

    return [
        Command(
            "play",
            "Play",
            "Play the selection, or from the cursor on (Space).",
            sound.toggle_playing,
            "Space",
            lambda: results.analysis and not sound.mode,
        ),
        Command(
            "loop",
            "Loop",
            "Play the selection over and over.",
            lambda: transport.set_loop(not transport.loop),
            "Ctrl+L",
            checked=lambda: transport.loop,
        ),
        None,
        Command(
            "record",
            "Record",
            "Record a take and analyse it.",
            partial(sound.toggle, "record"),
            "Ctrl+R",
            free_or("record"),
        ),
        Command(
            "imitate",
            "Say it too",
            "Record this sentence, and see your movements over the speaker's.",
            partial(sound.toggle, "imitate"),
            "Ctrl+T",
            lambda: free_or("imitate")() and results.analysis and not w.session.recording,
        ),
        Command(
            "live",
            "Live",
            "See the movements as you speak. Nothing is kept.",
            partial(sound.toggle, "live"),
            "Ctrl+Shift+R",
            free_or("live"),
        ),
        "Microphone",
    ]


def analysis_menu(w: "Window") -> Menu:
    session, results, errands = w.session, w.results, w.errands
    return [
        Command(
            "pin",
            "Pin",
            "Keep this estimate on the lanes while you try other settings.",
            errands.toggle_pin,
            "Ctrl+P",
            lambda: results.estimate.value,
            lambda: errands.pin in session.options.pins,
        ),
        Command(
            "unpin",
            "Remove all pins",
            "Show only the present estimate.",
            partial(session.choose, pins=()),
            "Ctrl+Shift+P",
            lambda: session.options.pins,
        ),
        Command("retry", "Try again", "Take up what was cancelled or failed.", results.retry),
        None,
        Command(
            "synthesise",
            "Synthesise",
            "Hear VocalTractLab say this score, and draw its movements.",
            w.sounding.synthesise,
            "Ctrl+Return",
            lambda: results.score and not w.sounding.mode,
        ),
        Command(
            "compare",
            "Play both",
            "The recording, then its synthesis.",
            partial(w.sounding.synthesise, after_original=True),
            "Ctrl+Shift+Return",
            lambda: results.score and results.analysis and not w.sounding.mode,
        ),
        Command(
            "fit",
            "Fit now",
            "A long recording's score is fitted only on request.",
            partial(results.ask, "fit"),
            enabled=lambda: (
                results.plain.value
                and session.options.fit != "none"
                and not session.edits.score
                and (results.fitted.error or not results.wanted("fit"))
            ),
        ),
        Command(
            "discard_score",
            "Discard edits",
            "Go back to the computed score. Undo brings them back.",
            partial(session.edit, score=None),
            enabled=lambda: session.edits.score,
        ),
        None,
        Command(
            "anchors",
            "SABR anchors from my recordings…",
            "Take the anchors for your own voice from a folder of it.",
            w.opening.ask_anchors,
            checked=lambda: session.options.anchors,
        ),
        Command(
            "shapes",
            "Edit the table of shapes…",
            "Which VocalTractLab shape makes each phone.",
            errands.edit_shapes,
        ),
    ]

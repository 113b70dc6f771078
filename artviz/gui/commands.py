"""The one table of commands, from which come the menus, the toolbar, the keys and their help."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from artviz.features.weights import DOWNLOAD_MB
from artviz.gui.model.options import VIEWS

if TYPE_CHECKING:
    from artviz.gui.window import Window

Test = Callable[[], object]


@dataclass(frozen=True)
class Command:
    name: str
    text: str
    tip: str
    run: Callable[[], object]
    keys: str = ""
    enabled: Test | None = None
    checked: Test | None = None


Menu = list[Command | str | None]
"""A string names a submenu that is filled as it opens; None is a separator."""

_VIEW_TIPS = (
    "A little of everything.",
    "Mark gestures, and measure every token of a word or sound.",
    "SABR's weights, and the gestural score to edit and hear.",
    "Tune K and ND, and see where estimates come from.",
)


def menus(w: "Window") -> dict[str, Menu]:
    return {
        "&File": _file(w),
        "&Edit": _edit(w),
        "&View": _view(w),
        "&Sound": _sound(w),
        "&Analysis": _analysis(w),
        "E&xport": _export(w),
        "&Help": [
            Command(
                "tour",
                "Take the tour",
                "Six short steps, each of which sets the controls.",
                w.tour.start,
            ),
            Command("keys", "Keys", "All that the keyboard can do.", w.errands.keys, "F1"),
            Command("about", "About artviz", "Version, licence and sources.", w.errands.about),
        ],
    }


def _file(w: "Window") -> Menu:
    opening, supplying, saving = w.opening, w.supplying, w.saving
    return [
        Command(
            "open",
            "Open a file…",
            "A recording, EMA file, archive, score or workspace.",
            opening.ask_file,
            "Ctrl+Shift+O",
        ),
        Command(
            "open_folder",
            "Open a corpus folder…",
            "A folder of one speaker's audio and EMA.",
            opening.ask_folder,
            "Ctrl+Shift+F",
        ),
        "Open recent",
        None,
        Command(
            "mocha",
            "Download MOCHA-TIMIT…",
            "Real speakers with measured movements, free for research and teaching.",
            supplying.download_mocha,
        ),
        Command(
            "encoder",
            "Download the encoder",
            f"{DOWNLOAD_MB} MB, once. It makes any voice work.",
            supplying.download_encoder,
        ),
        Command(
            "encoder_folder",
            "Encoder from a folder…",
            "For a computer without a network.",
            supplying.ask_encoder_folder,
        ),
        Command(
            "classroom",
            "Prepare a classroom folder…",
            "This speaker, fitted, and the encoder, for computers without a network.",
            supplying.prepare_classroom,
        ),
        None,
        Command(
            "save",
            "Save workspace",
            "Recordings, edits, settings and view, in one file.",
            saving.save,
            "Ctrl+S",
        ),
        Command(
            "save_as",
            "Save workspace as…",
            "Under another name.",
            partial(saving.save, rename=True),
            "Ctrl+Shift+S",
        ),
        Command(
            "takes",
            "Show the recordings folder",
            "Every take stays there until you delete it.",
            w.errands.show_takes,
        ),
        None,
        Command("quit", "Quit", "Close artviz.", w.close, "Ctrl+Q"),
    ]


def _edit(w: "Window") -> Menu:
    session, document = w.session, w.session.document
    return [
        Command(
            "undo",
            "Undo",
            "Take back the last edit of this utterance.",
            lambda: document.undo(session.key),
            "Ctrl+Z",
            lambda: document.can_undo(session.key),
        ),
        Command(
            "redo",
            "Redo",
            "Make it again.",
            lambda: document.redo(session.key),
            "Ctrl+Shift+Z; Ctrl+Y",
            lambda: document.can_redo(session.key),
        ),
        None,
        Command(
            "find", "Find a sentence", "Search the list of utterances.", w.find_sentence, "Ctrl+F"
        ),
        Command(
            "previous", "Previous utterance", "Up the list.", partial(session.step, -1), "Ctrl+Up"
        ),
        Command("next", "Next utterance", "Down the list.", partial(session.step, 1), "Ctrl+Down"),
        None,
        Command(
            "exclude",
            "Exclude from training",
            "No estimate will draw on this utterance.",
            w.errands.toggle_excluded,
            enabled=lambda: session.speaker and not session.recording,
            checked=lambda: (
                session.speaker
                and not session.recording
                and session.name in session.speaker.excluded
            ),
        ),
        Command(
            "remove",
            "Remove from the list",
            "The recording's file stays where it is.",
            w.errands.remove_recording,
            enabled=lambda: session.recording and not w.microphone.active,
        ),
    ]


def _view(w: "Window") -> Menu:
    session, timeline = w.session, w.session.timeline
    views = (
        Command(
            view,
            view,
            tip,
            partial(session.choose, view=view),
            f"Ctrl+{number}",
            checked=partial(lambda view: session.options.view == view, view),
        )
        for number, (view, tip) in enumerate(zip(VIEWS, _VIEW_TIPS, strict=True), 1)
    )
    return [
        *views,
        None,
        Command("all", "Show all", "The whole utterance.", timeline.show_all, "Ctrl+A"),
        Command("in", "Zoom in", "Half as much time.", partial(timeline.zoom, 2), "Ctrl+I"),
        Command("out", "Zoom out", "Twice as much time.", partial(timeline.zoom, 0.5), "Ctrl+O"),
        Command(
            "selection",
            "Zoom to the selection",
            "Just what is selected.",
            timeline.show_selection,
            "Ctrl+N",
        ),
        None,
        Command(
            "ipa",
            "Phones in IPA",
            "Or else in the corpus's own labels.",
            lambda: session.choose(ipa=not session.options.ipa),
            checked=lambda: session.options.ipa,
        ),
        Command(
            "dark",
            "Dark colours",
            "Light on dark.",
            w.look.toggle_dark,
            "Ctrl+D",
            checked=lambda: w.look.dark,
        ),
        Command(
            "present",
            "Presentation mode",
            "Large type and thick lines, for a projector.",
            w.look.toggle_presenting,
            "F5",
            checked=lambda: w.look.presenting,
        ),
        Command(
            "pane",
            "Go to the next pane",
            "Moves the keyboard between list, lanes and controls.",
            w.focus_next_pane,
            "F6",
        ),
    ]


def _sound(w: "Window") -> Menu:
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


def _analysis(w: "Window") -> Menu:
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


def _export(w: "Window") -> Menu:
    results, export = w.results, w.exporting

    def settled(has: Test) -> Test:
        """An export's record must name the settings that really made it."""
        stages = results.estimate, results.weights, results.plain, results.pinned
        return lambda: (
            not (w.microphone.active or any(stage.busy and stage.value for stage in stages))
            and has()
        )

    return [
        Command(
            "export_estimate",
            "Estimated trajectories…",
            "As CSV, MVIEW or EST track.",
            export.estimate,
            "Ctrl+E",
            settled(lambda: results.estimate.value),
        ),
        Command(
            "export_recorded",
            "Recorded EMA…",
            "As CSV, MVIEW or EST track.",
            export.recorded,
            enabled=lambda: results.utterance and results.utterance.ema,
        ),
        Command(
            "export_marks",
            "Landmarks…",
            "Your marks in all utterances, as a tidy CSV.",
            export.marks,
            enabled=lambda: any(
                w.session.document.edits(key).marks for key in w.session.document.workspace.edits
            ),
        ),
        Command(
            "export_labels",
            "Labels and landmarks as TextGrid…",
            "For Praat.",
            export.labels,
            enabled=settled(lambda: results.phones or w.session.edits.marks),
        ),
        None,
        Command(
            "export_weights",
            "SABR weights…",
            "As CSV, at the stage that is shown.",
            export.weights,
            enabled=settled(lambda: results.weights.value),
        ),
        Command(
            "export_keyframes",
            "SABR keyframes…",
            "As CSV.",
            export.keyframes,
            enabled=settled(lambda: results.weights.value),
        ),
        Command(
            "export_score",
            "Gestural score…",
            "For VocalTractLab, or as TextGrid or CSV.",
            export.score,
            "Ctrl+G",
            settled(lambda: results.score),
        ),
        Command(
            "export_synthesis",
            "Synthesised sound…",
            "As WAV.",
            export.synthesis,
            enabled=lambda: results.synthesis.value,
        ),
        None,
        Command(
            "export_figure",
            "Figure of the lanes…",
            "As PDF, SVG or PNG. Folded lanes are left out.",
            export.figure,
            enabled=settled(lambda: results.utterance),
        ),
        Command(
            "export_side",
            "Figure with the side view…",
            "The same, with the mouth at the cursor.",
            partial(export.figure, with_side=True),
            enabled=settled(lambda: results.utterance and results.mouth),
        ),
        Command(
            "export_video",
            "Film of the side view…",
            "An MP4 of the selection, at the playing speed.",
            lambda: export.video(w.transport.speed),
            enabled=settled(lambda: results.utterance and results.mouth),
        ),
    ]

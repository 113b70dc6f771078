"""The commands that change what is on screen."""

from functools import partial
from typing import TYPE_CHECKING

from artviz.gui.commands.command import Command, Menu
from artviz.gui.model.options import VIEWS

if TYPE_CHECKING:
    from artviz.gui.window import Window

_VIEW_TIPS = (
    "A little of everything.",
    "Mark gestures, and measure every token of a word or sound.",
    "SABR's weights, and the gestural score to edit and hear.",
    "Tune K and ND, and see where estimates come from.",
)


def edit_menu(w: "Window") -> Menu:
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


def view_menu(w: "Window") -> Menu:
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


def help_menu(w: "Window") -> Menu:
    return [
        Command(
            "tour",
            "Take the tour",
            "Six short steps, each of which sets the controls.",
            w.tour.start,
        ),
        Command("keys", "Keys", "All that the keyboard can do.", w.errands.keys, "F1"),
        Command("about", "About artviz", "Version, licence and sources.", w.errands.about),
    ]

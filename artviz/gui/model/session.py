"""What the user has chosen: a speaker, an utterance, settings and a view."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from artviz.data.settings import FEATURES, Settings
from artviz.data.workspace import Edits, Recording, Workspace
from artviz.gui.model.document import Document, key_of
from artviz.gui.model.jobs import Jobs
from artviz.gui.model.options import Options
from artviz.gui.model.preferences import recall, remember
from artviz.gui.model.timeline import Timeline
from artviz.speaker.speaker import Speaker


class Session(QObject):
    changed = Signal()
    told = Signal(str)
    """A passing remark for the status bar."""

    def __init__(self) -> None:
        super().__init__()
        self.jobs = Jobs()
        self.timeline = Timeline()
        self.document = Document()
        self.speaker: Speaker | None = None
        self.key = ""
        """The utterance on screen, named as in `Workspace.edits`."""
        self.options = Options()
        self.destination: dict[str, Any] = {}
        """The `Timeline.state` to go to once the utterance has been read."""
        features = recall("features", "")
        if features in FEATURES:
            self.document.update(settings=Settings(features=features))
        self.document.changed.connect(self._document_changed)

    # The speaker and the utterance.

    def use(self, speaker: Speaker, key: str | None = None) -> None:
        """Make `speaker` the reference, and show `key`, or else the first utterance."""
        self.speaker = speaker
        self.key = (
            key if key and key in self.listed() else self.corpus_key(speaker.corpus.entries[0].name)
        )
        self.document.update(speaker=speaker.corpus.location)

    def corpus_key(self, name: str) -> str:
        return f"{self.speaker.name if self.speaker else ''}/{name}"

    def listed(self) -> list[str]:
        """The key of every utterance, in the order of the list."""
        entries = self.speaker.corpus.entries if self.speaker else ()
        recordings = map(key_of, self.document.workspace.recordings)
        return [*recordings, *(self.corpus_key(entry.name) for entry in entries)]

    @property
    def name(self) -> str:
        return self.key.rpartition("/")[2]

    @property
    def recording(self) -> Recording | None:
        """What is on screen, unless it belongs to the corpus."""
        return self.document.recording(self.key)

    def show(self, key: str, destination: dict[str, Any] | None = None) -> None:
        self.key, self.destination = key, destination or {}
        self.changed.emit()

    def step(self, by: int) -> None:
        keys = self.listed()
        if self.key in keys:
            self.show(keys[min(max(keys.index(self.key) + by, 0), len(keys) - 1)])

    def exclude(self, name: str, excluded: bool) -> None:
        others = self.document.workspace.excluded - {self.corpus_key(name)}
        self.document.update(excluded=others | {self.corpus_key(name)} if excluded else others)

    def _document_changed(self) -> None:
        if self.speaker:
            prefix, keys = self.corpus_key(""), self.document.workspace.excluded
            names = frozenset(key.removeprefix(prefix) for key in keys if key.startswith(prefix))
            if names != self.speaker.excluded:
                self.speaker = self.speaker.excluding(names)
            if self.key.startswith("/") and not self.recording:
                self.key = self.listed()[0]
        self.changed.emit()

    # Settings and options.

    @property
    def settings(self) -> Settings:
        """Those for the utterance on screen."""
        return self.settings_for(other_voice=self.recording is not None)

    def settings_for(self, other_voice: bool) -> Settings:
        """The front end is chosen apart for other voices, where MFCCs would only guess."""
        settings = self.document.workspace.settings
        return (
            replace(settings, features=self.options.other_features or None)
            if other_voice
            else settings
        )

    def tune(self, **fields: Any) -> None:
        if "features" in fields and self.recording:
            self.options = replace(self.options, other_features=fields.pop("features") or "")
        elif "features" in fields:
            remember("features", fields["features"])
        self.document.update(settings=replace(self.document.workspace.settings, **fields))

    def choose(self, **fields: Any) -> None:
        self.options = replace(self.options, **fields)
        self.changed.emit()

    # What the user made.

    @property
    def edits(self) -> Edits:
        return self.document.edits(self.key)

    def edit(self, continuing: bool = False, /, **fields: Any) -> None:
        self.document.edit(self.key, continuing, **fields)

    def workspace(self) -> Workspace:
        """The document together with the view, as it is saved."""
        view = {"key": self.key, "timeline": self.timeline.state(), **self.options.to_json()}
        return replace(self.document.workspace, view=view)

    def restore(self, workspace: Workspace, path: Path | None, speaker: Speaker | None) -> None:
        """The reverse of `workspace`. Without its `speaker`, the present one stays."""
        view = workspace.view
        self.speaker, self.key = speaker or self.speaker, ""
        self.options = Options.from_json(view)
        self.document.load(workspace, path)
        key, timeline = view.get("key"), view.get("timeline")
        if key in self.listed() and isinstance(timeline, dict):
            self.show(str(key), timeline)
        else:
            self.show(self.listed()[0])

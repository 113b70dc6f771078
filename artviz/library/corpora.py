"""Calls on a whole corpus."""

from pathlib import Path
from typing import Any

from artviz.base.progress import Progress, silent
from artviz.data.settings import Settings
from artviz.evaluation.crossval import Evaluation, cross_validate
from artviz.library.encoder import prepare
from artviz.speaker.speaker import Speaker, open_speaker


def evaluate(
    corpus: Speaker | Path | str,
    folds: Path | str | None = None,
    progress: Progress = silent,
    **settings: Any,
) -> Evaluation:
    """Cross-validate the inversion. `folds` replaces the corpus's own folds.csv."""
    if not isinstance(corpus, Speaker):
        corpus = open_speaker(corpus, Path(folds) if folds else None, progress)
    elif folds:
        refolded = open_speaker(corpus.corpus.location, Path(folds), progress)
        corpus = refolded.excluding(corpus.excluded)
    chosen = Settings(**settings)
    prepare(chosen.features, progress)
    return cross_validate(corpus, chosen, progress)

"""A speaker's palate and resting positions."""

from artviz.base.progress import Progress, silent
from artviz.kinematics.outline import Anatomy, anatomy_from
from artviz.speaker.speaker import Speaker


def anatomy_of(speaker: Speaker, progress: Progress = silent) -> Anatomy:
    """With the corpus's palate trace if it has one, else with a palate estimated from it."""
    return anatomy_from(speaker.positions(progress), speaker.corpus.palate)

"""The step that every command takes before it uses the neural front end."""

from artviz.base.progress import Progress
from artviz.data.settings import Features
from artviz.features.weights import download_weights, weights_present


def prepare(features: Features | None, progress: Progress) -> None:
    """Download the encoder's weights if `features` need them and they are not here."""
    if features == "neural" and not weights_present():
        download_weights(progress)

"""An utterance, a speaker and settings give results."""

"""The panels around the lanes."""

"""Acoustic-to-articulatory inversion, as pure functions on arrays."""

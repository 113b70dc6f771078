"""The lanes that share the time axis."""

"""Frozen types that the other packages hand to each other."""

"""Measurements of movement, and the midsagittal outline."""

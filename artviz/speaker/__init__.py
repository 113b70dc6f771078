"""A corpus, and what is fitted to it."""

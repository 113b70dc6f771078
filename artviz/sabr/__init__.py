"""The sparse, anchor-based representation of speech, as pure functions on arrays."""

"""How good the results are, measured over a corpus."""

"""What is computed from audio alone."""

"""What the menus set in motion: each asks what it must, then does the work."""

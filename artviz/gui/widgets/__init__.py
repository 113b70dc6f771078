"""Small parts from which the panels are built."""

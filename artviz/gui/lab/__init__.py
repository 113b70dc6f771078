"""The Lab view: tuning the inversion, and seeing why it does what it does."""

"""See how a speaker's tongue, lips and jaw move, from sound alone."""

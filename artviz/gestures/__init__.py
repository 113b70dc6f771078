"""Gestural scores: building, fitting, editing and synthesising them."""

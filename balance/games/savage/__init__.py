"""Savage Worlds: the base rules and the Pour It On house rule."""

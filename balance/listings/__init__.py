"""Weapons and characters by name: the built-in armoury and roster, and what was read from a designer's files."""

"""A whole game in one folder, as docs/architecture.md says to write one: a d20 against a number, with hit points."""

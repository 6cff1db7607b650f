"""The games: one folder for each, what they have in common, and the one list of them."""

"""Best play: the search for a fighter's tactics. `search.py` explains the algorithm."""

"""Best play: the search for a fighter's tactics, and tactics in words."""

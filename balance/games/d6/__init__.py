"""West End Games D6: the base rules and two sets of autofire house rules."""

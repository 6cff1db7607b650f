"""The order of a fight, over many trials at once. It knows no game: each game is handed to it as `GameRules`."""

"""What both games share: sides, turns, magazines, metrics and the order of a fight."""

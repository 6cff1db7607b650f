"""Rules that a study writes in formulas. Each game gives the form that its rules fill in."""

"""Rules written as formulas and charts, in a study file or a rule file."""

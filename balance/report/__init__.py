"""Charts, one description of a report, and its HTML and PDF renderers."""

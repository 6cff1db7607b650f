"""The workbench's Python: a study's text in, plain data for the page out. It runs in the browser, on numpy alone."""

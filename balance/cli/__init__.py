"""The `balance` command: a thin shell over the Python interface."""

"""The package's speed and memory against its targets. Run `python -m benchmarks` from the repository's root."""

"""Answers as a notebook shows them, and as plain text."""

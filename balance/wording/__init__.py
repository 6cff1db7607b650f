"""Facts put into words, by subject. Each thing is said in one place."""

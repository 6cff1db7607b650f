"""What a game is, and what D6 and Savage Worlds share: guns, and rules written in Python."""

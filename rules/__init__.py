"""The game as pure Python. It imports no Django, reads no clock and has no randomness of its own."""

"""The Django side of the game, one app to a feature."""

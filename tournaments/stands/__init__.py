"""What guests do in a tourney while they are not riding: guesses on each ride, and schemes."""

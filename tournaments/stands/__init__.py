"""What guests do in a tourney while they are not riding: calls on each ride, and schemes."""

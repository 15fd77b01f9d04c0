"""The picture of a ride, made from its events."""

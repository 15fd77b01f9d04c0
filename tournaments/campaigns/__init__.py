"""A group's home: its DMs, its guests, its knights, and who may do what."""

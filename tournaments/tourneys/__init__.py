"""Every table of a tourney, the state that is derived from them, and the calling of its bouts."""

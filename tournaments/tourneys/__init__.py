"""Tournaments: the field, the draw and the DM's console."""

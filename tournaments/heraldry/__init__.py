"""Coats of arms: their codes, blazons and pictures."""

"""Prizes, ransoms and seasons: what a tourney is worth to its knights."""

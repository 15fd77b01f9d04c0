"""Rosters in and out of spreadsheets."""

"""A tourney before it opens: its terms, its field and its seeds."""

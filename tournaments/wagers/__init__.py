"""Play gold on the bouts of a tourney, for those who are not riding."""

"""What a tourney does with no tap: its pace, riding out the site's own bouts, and the show."""

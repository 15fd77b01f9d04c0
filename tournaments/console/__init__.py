"""The DM's page over a whole tourney, and their controls on a bout's page."""

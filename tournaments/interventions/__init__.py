"""What the DM does by hand to a bout, an entrant or an open draw, and its consequences."""

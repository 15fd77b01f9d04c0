"""Banners: teams of entrants, made by hand or dealt among the guests."""

"""What every feature shares: live regions, refusals, limits, chance and the look of forms."""

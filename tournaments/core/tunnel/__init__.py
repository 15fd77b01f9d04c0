"""Playing online from a laptop, through a Cloudflare quick tunnel."""

"""Hold the bridge: a format in which one knight holds a place against all comers."""

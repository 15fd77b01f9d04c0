"""The pas d'armes: one knight holds a place against all comers."""

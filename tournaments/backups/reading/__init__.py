"""Reads the sections of a backup into a campaign. Nothing in the file is trusted."""

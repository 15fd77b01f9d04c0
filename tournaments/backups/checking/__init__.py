"""Takes single values out of a backup, and refuses any that does not fit."""

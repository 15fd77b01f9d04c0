"""One bout between two knights, from the first pick to the lasting log."""

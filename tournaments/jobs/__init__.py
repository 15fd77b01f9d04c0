"""Work that the site does by itself when its time comes."""

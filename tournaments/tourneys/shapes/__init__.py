"""Changes to an open draw: ties at the cut, challengers, substitutes, swaps and the number of Swiss rounds."""

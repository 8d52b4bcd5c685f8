"""One module for each kind of claim, which rules on it from the diff."""

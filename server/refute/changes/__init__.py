"""Tells new findings from old ones: those of a base in git, or those of a recorded baseline."""

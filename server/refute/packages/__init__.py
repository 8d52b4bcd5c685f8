"""Tells a package that is merely not installed from one that never existed."""

"""The reasons to keep quiet about an attribute that a value's own class or module lacks."""

"""A description against its diff."""

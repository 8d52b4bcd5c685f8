"""Reads claims out of a description: passages, then clauses, then the grammar."""

"""Edits that answer a finding. Each is proposed from the source alone, then verified by a check."""

"""Files, projects, secrets, settings and git."""

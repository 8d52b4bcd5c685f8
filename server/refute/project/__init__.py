"""Files, projects, interpreters, settings and git."""

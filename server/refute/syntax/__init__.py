"""Source text, scopes, file summaries and the project index."""

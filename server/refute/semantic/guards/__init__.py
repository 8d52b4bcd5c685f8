"""Whether the author has allowed for a failure, by a handler or a test."""

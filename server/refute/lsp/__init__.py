"""The editor's front end: the only package that knows the protocol."""

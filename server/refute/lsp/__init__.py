"""The editor's door: the only package that knows the protocol."""

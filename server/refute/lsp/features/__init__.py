"""One module per feature. Each registers itself with the server that it is given."""

"""What the interpreter, the stubs and the registries say."""

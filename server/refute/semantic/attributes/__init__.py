"""Which attributes a value has, as far as its own class or module shows."""

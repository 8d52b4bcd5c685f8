"""Makes the arguments to call a function with: drawn from its hints, or varied from real calls."""

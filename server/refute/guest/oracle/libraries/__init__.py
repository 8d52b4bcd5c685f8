"""What the oracle asks of libraries whose attributes are dynamic. Each returns plain data."""

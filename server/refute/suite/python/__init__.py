"""Judges Python tests by reading them."""

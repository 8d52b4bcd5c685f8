"""Asks package registries whether a name is published. Addresses come from the user's clients."""

"""Hooks for coding agents, and the set-up that installs them."""

"""Infers what a receiver or a callee is. Each module registers the terms that it evaluates."""

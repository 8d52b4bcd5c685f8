"""Infers what a receiver or a callee is. Each module registers the terms that it evaluates."""

from refute.names.inference import calls, decorators, evaluate, narrowing, operators

__all__ = ["calls", "decorators", "evaluate", "narrowing", "operators"]

"""Whether a callee takes a call's arguments."""

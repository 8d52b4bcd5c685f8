"""The process that stands between refute and a sandboxed run.

It confines the run, watches its limits, and ends all of it, even when refute was killed. It starts
once per run, so it imports little, from the standard library only, and never the rest of refute.
"""

"""Copied code."""

from refute.suite.clones.clusters import MIN_LINES, Clones, Cluster, Site, find_clones

__all__ = ["MIN_LINES", "Clones", "Cluster", "Site", "find_clones"]

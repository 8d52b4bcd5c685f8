"""Decides each name: held, refuted, or not checked."""

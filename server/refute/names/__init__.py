"""Invented names: modules, imports, attributes, keywords and argument counts."""

"""Syntax trees of JavaScript, TypeScript, Go and Rust, from tree-sitter, loaded on first use."""

from refute.syntax.languages.trees import (
    SUFFIXES,
    Tree,
    ancestors,
    descendants,
    field_text,
    language_of,
    last_line,
    line,
    parse,
    text,
)

__all__ = [
    "SUFFIXES",
    "Tree",
    "ancestors",
    "descendants",
    "field_text",
    "language_of",
    "last_line",
    "line",
    "parse",
    "text",
]

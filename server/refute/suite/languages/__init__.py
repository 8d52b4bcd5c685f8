"""Judges JavaScript, TypeScript and Go tests from their tree-sitter trees."""

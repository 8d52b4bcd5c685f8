"""What a project declares that it depends on, and where its package clients look."""

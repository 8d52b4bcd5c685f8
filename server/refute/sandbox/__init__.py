"""The only code that starts the user's code."""

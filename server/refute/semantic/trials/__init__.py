"""Settles a doubt about library code by running that code in the sandbox, beside a control."""

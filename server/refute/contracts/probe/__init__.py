"""Finds the input on which a function breaks its own signature or docstring.

`targets` picks the functions by parsing. `preconditions`, `promises` and `refusals` read what each
one states, `strategies` draws calls, `executor` runs them in the sandbox, `verdicts` judges the
outcomes, and `search` ties those together. Only `search` and `strategies` import Hypothesis.
"""

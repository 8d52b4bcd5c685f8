"""Finds the input on which a function breaks its own signature or docstring.

`targets` picks the functions by parsing. `specification` gathers what each one states, from
`preconditions` (with `remarks` and `implied`), `promises` and `refusals`. `strategies` draws calls,
`executor` runs them in the sandbox, `trials` and `excuses` judge the outcomes, `blame` weighs the
sentences that could not be read, and `search` and `probing` tie those together.
Only `engine` imports Hypothesis.
"""

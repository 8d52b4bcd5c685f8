"""Finds the input on which a function breaks its own signature or docstring.

`targets` picks the functions, and `specification` gathers what each one states, with `reading`.
`inputs` makes calls, `executor` runs them in the sandbox, and `trials` and `excuses` judge how they
end. `search` looks for a failing call, and `probing` gives the verdict.
"""

"""What the worker processes are asked to do. They do not load pygls, so nothing here may.

The server imports these modules too, to name their functions, so each loads its engine late.
"""

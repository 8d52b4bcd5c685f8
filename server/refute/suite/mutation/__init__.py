"""Changes production code in one place at a time, to see whether the tests notice."""

from refute.suite.mutation.mutants import Mutant
from refute.suite.mutation.results import Mutation, Outcome, Status
from refute.suite.mutation.run import Options, mutate

__all__ = ["Mutant", "Mutation", "Options", "Outcome", "Status", "mutate"]

"""`refute clean`: empties the cache."""

from refute.commands.command import Command
from refute.commands.job import Job
from refute.project.cache import cache_folder
from refute.project.cache_cleanup import empty


class Clean(Command[str]):
    EPILOG = "All that it held is made again when it is needed."

    def run(self, job: Job) -> str:
        return f"Removed {empty() / 2**20:.1f} MB from {cache_folder()}"

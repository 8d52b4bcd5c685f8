"""Runs jobs in child processes, for the servers. Ending a process is what cancels its job."""

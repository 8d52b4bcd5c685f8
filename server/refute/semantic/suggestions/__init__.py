"""Real names to offer for a false one."""

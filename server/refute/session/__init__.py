"""A whole check: picks the engines, keeps results and knows what is stale."""

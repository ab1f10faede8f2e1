"""The sandbox as a task in OSWorld's format expects it."""

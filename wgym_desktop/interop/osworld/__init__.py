"""OSWorld: its tasks, its agents and its results folder."""

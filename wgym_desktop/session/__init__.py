"""A task being played: the episode, its driver, restoring, and the protocol that controls it."""

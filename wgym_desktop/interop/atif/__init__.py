"""ATIF, the Agent Trajectory Interchange Format that Harbor defines."""

"""Other people's interfaces, each a thin layer over the episode."""

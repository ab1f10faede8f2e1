"""A run told to an audience, as data. The film and the presentation each only paint it."""

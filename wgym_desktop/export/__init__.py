"""A run in a form that others can open: a page, a film or a script."""

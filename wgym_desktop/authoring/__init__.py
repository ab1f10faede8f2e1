"""Making a task of your own: a first folder, a recording, and checks proposed from it."""

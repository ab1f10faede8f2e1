"""HomeBank: its files, and the gestures and stages of its tasks."""

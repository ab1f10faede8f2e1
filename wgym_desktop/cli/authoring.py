"""Making tasks and apps of your own."""

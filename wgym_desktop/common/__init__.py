"""What every layer needs of the process and the user: files, settings, secrets, signals and streams."""

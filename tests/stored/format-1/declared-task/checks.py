def has_output(now, start):
    return (now / "output/note.txt").exists()

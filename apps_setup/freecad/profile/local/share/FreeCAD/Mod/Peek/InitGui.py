"""FreeCAD runs this inside a function, where definitions cannot see each other, so the work is a module."""

import os

if "WGYM_PEEK" in os.environ:
    import peek  # type: ignore[import-not-found]

    peek.listen()

"""Running an app with no window, in a sandbox of its own: to write an input, or to read or export a file.

It is apart from the rest of the SDK because it needs Linux.
"""

from wgym_desktop.sandbox.headless import Resident, made_by, run_headless

__all__ = ["Resident", "made_by", "run_headless"]

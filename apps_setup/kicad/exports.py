"""KiCad names what it exports, so a file's name tells which options were chosen."""

from pathlib import PurePosixPath

from wgym_desktop.sdk import Check, Result, Snapshot, passed, wrong


def not_misnamed(file: str, mistaken: str) -> Check:
    """With no such file, one beside it whose name fits `mistaken` is wrong."""

    def check(now: Snapshot, start: Snapshot) -> Result:
        path = now.folder / file
        others = [] if path.exists() else sorted(path.parent.glob(mistaken))
        folder = str(PurePosixPath(file).parent)
        return wrong(folder, expected=path.name, found=others[0].name) if others else passed()

    return check

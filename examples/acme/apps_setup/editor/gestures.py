"""What every oracle does in this editor."""

from wgym_desktop.sdk import Oracle, press, write

SAVE: Oracle = [press("ctrl+s")]


def replace_line(number: int, text: str) -> Oracle:
    return [press("ctrl+home"), *[press("down")] * (number - 1), press("shift+end"), write(text)]

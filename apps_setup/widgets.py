"""Clicks on widgets that every toolkit names alike."""

from wgym_desktop.sdk import ClickOn, Find


def button(name: str) -> ClickOn:
    return ClickOn(Find(name, "button"))

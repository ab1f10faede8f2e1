"""The colours of the window and the page, in light and dark."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Theme:
    window: str
    panel: str
    raised: str
    line: str
    text: str
    muted: str
    accent: str
    selection: str
    good: str
    bad: str
    warn: str
    person: str
    faint: str
    alarm: str


LIGHT = Theme("#eef0f4", "#ffffff", "#f5f6f9", "#d7dbe2", "#1b2029", "#626b7a", "#2563eb", "#dfe9fd", "#15803d", "#c81e1e", "#a15c07", "#7c3aed", "#b3bac6", "#fef2f2")  # fmt: skip # noqa: E501
DARK = Theme("#0f1217", "#181c23", "#222730", "#303743", "#e6e9ef", "#939dad", "#3b82f6", "#1f3558", "#4ade80", "#f87171", "#fbbf24", "#b69cfb", "#525b6a", "#2b1b1f")  # fmt: skip # noqa: E501

"""Looking something up in the desktop's Documents viewer, on a 1440x900 screen."""

from dataclasses import dataclass
from glob import escape

from wgym_desktop.apps_setup.memo import Memo
from wgym_desktop.sdk import Click, Expect, OracleStep, Say

_DOCUMENTS_BUTTON = Click(x=50, y=885)
_APP_IN_TASKBAR = Click(x=200, y=885)
_SCROLL_BAR_X, _VIEW_TOP, _VIEW_HEIGHT = 1433, 19, 849
_PAGE_HEIGHT = 1002
"""Of a US Letter page and the gap below it."""


@dataclass(frozen=True)
class Page:
    """Of the document that the viewer opens with: the first by name that it can show."""

    file: str
    number: int = 1
    of: int = 1


@dataclass(frozen=True)
class Viewer:
    """As one app's oracles use it."""

    back_to: Expect
    by: Click = _APP_IN_TASKBAR
    """The click that returns to the app."""

    def look_up(self, document: str | Memo | Page, finding: str) -> list[OracleStep]:
        """Shows the page and returns to the app. `finding` is what the reader takes from it."""
        named = document.file if isinstance(document, Memo) else document
        page = Page(named) if isinstance(named, str) else named
        # A click on the scroll bar goes to the same place whichever page was showing. The wheel would not.
        middle = ((page.number - 1) * _PAGE_HEIGHT + _VIEW_HEIGHT / 2) / (page.of * _PAGE_HEIGHT)
        turn = Click(x=_SCROLL_BAR_X, y=_VIEW_TOP + round(middle * _VIEW_HEIGHT))
        return [
            Say(f"Read page {page.number} of {page.file}." if page.of > 1 else f"Read {page.file}."),
            _DOCUMENTS_BUTTON,
            Expect(f"{escape(page.file)} - Documents"),
            *[turn] * (page.number > 1),
            Say(finding),
            self.by,
            self.back_to,
        ]

"""Makes the console look the same whenever its lines arrive.

PyMOL shows them every 500 ms, which may be after a step has settled, and leaves a pixel between two batches.
"""

from pmg_qt.pymol_qt_gui import window  # type: ignore[import-not-found]
from pymol import colorprinting  # type: ignore[import-not-found]


def show_lines() -> None:
    for line in window.cmd._get_feedback() or ():
        window.browser.appendHtml(colorprinting.text2html(line))
        bar = window.browser.verticalScrollBar()
        bar.setValue(bar.maximum())
    window.update_feedback()
    window.feedback_timer.start(100)


# The lines that came before this script did are laid out again.
earlier = window.browser.toPlainText().splitlines()
window.browser.clear()
for line in earlier:
    window.browser.appendHtml(colorprinting.text2html(line))
window.feedback_timer.timeout.disconnect()
window.feedback_timer.timeout.connect(show_lines)

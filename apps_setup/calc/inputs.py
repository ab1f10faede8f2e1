"""What a Calc workflow starts with: a workbook and a memo, in the company's colours."""

from collections.abc import Callable
from pathlib import Path

from wgym_desktop.apps_setup.calc.workbook import Book
from wgym_desktop.apps_setup.memo import Memo
from wgym_desktop.sdk import Company


def inputs(
    company: Company, book: Book, memo: Memo, *, beside: Callable[[Path], None] | None = None
) -> Callable[[Path], None]:
    """`beside` writes the document of a second app."""

    def write(folder: Path) -> None:
        book.write(folder, company.accent)
        memo.write(folder, company)
        if beside:
            beside(folder)

    return write

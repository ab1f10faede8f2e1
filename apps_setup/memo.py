"""A company's one-page memo, as a PDF. It fits the Documents viewer without scrolling."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from wgym_desktop.sdk import Company

_MARGIN = 54


@dataclass(frozen=True)
class Memo:
    file: str
    title: str
    sections: Mapping[str, str]
    """Each paragraph, by its heading."""

    def write(self, folder: Path, company: Company) -> None:
        """The same memo gives the same bytes."""
        from fpdf import FPDF  # Slow to import, and listing tasks must not pay for it.

        pdf = FPDF(unit="pt", format="letter")
        pdf.set_creation_date(datetime(2025, 4, 1, tzinfo=UTC))
        pdf.set_margins(_MARGIN, 24)
        pdf.add_page()
        pdf.set_fill_color(company.dark)
        pdf.rect(0, 0, pdf.w, 76, style="F")

        def paragraph(text: str, size: int, colour: str, *, bold: bool = False, below: int = 0) -> None:
            pdf.set_font("Helvetica", "B" * bold, size)
            pdf.set_text_color(colour)
            pdf.multi_cell(0, size * 1.35, text, align="L", new_x="LMARGIN")
            pdf.set_y(pdf.y + below)

        paragraph(company.name, 16, "#ffffff", bold=True)
        paragraph(f"{company.street}, {company.town}", 10, "#ffffff", below=40)
        paragraph(self.title, 17, company.dark, bold=True, below=12)
        for heading, text in self.sections.items():
            paragraph(heading, 12, company.accent, bold=True, below=2)
            paragraph(text, 12, "#1e2228", below=12)
        pdf.output(str(folder / self.file))

"""Three invoices, one from a new supplier. Two of them fall due in time for today's payment run."""

from datetime import timedelta
from pathlib import Path
from random import Random

from wgym_desktop.apps_setup.gnucash.book import BOOK
from wgym_desktop.apps_setup.gnucash.company import CHECKING, TODAY, Firm
from wgym_desktop.apps_setup.gnucash.records import Payment, Supplier
from wgym_desktop.sdk import Company

from .invoice_pdf import write_invoices

DORMANT = (
    Supplier("Larkhollow Legal", "41 Quarry Lane", "Alder Bay, OR 97411", "office@larkhollow.example"),
    Supplier("Sedgemere Travel", "207 Ferry Road", "Port Ansel, OR 97146", "desk@sedgemere.example"),
    Supplier("Umberlea Recruiting", "88 Kiln Street", "Vesper Hill, WA 98642", "office@umberlea.example"),
    Supplier("Yarrowby Locksmiths", "530 Weir Road", "Alder Bay, OR 97411", "shop@yarrowby.example"),
)
"""They make eight vendors, which leaves room in GnuCash's hash table of them. With fewer, a new vendor
may cause a rehash, and that shuffles the rows of the Vendors tab at random."""


class Inbox:
    def __init__(self, company: Company, random: Random) -> None:
        self.firm = firm = Firm(company, random)
        self.cutoff = TODAY + timedelta(random.randint(8, 14))
        first, self.newcomer, _ = senders = firm.suppliers[:3]
        # Already in the book and not yet due, so that paying a vendor means choosing the right bill.
        self.outstanding = firm.repeat_order(first, due=TODAY + timedelta(17))
        margins = random.sample([-random.randint(3, 6), -random.randint(0, 2), random.randint(1, 9)], 3)
        self.invoices = [
            firm.invoice(supplier, due=self.cutoff + timedelta(margin), lines=lines)
            for supplier, margin, lines in zip(senders, margins, (2, 1, 1), strict=True)
        ]
        self.payments = [Payment(each, CHECKING, TODAY) for each in self.invoices if each.due <= self.cutoff]

    def write_inputs(self, folder: Path) -> None:
        vendors = [supplier for supplier in self.firm.suppliers if supplier != self.newcomer]
        with self.firm.book(folder / Path(BOOK).name, vendors) as book:
            book.bill(self.outstanding)
            for supplier in DORMANT:
                book.vendor(supplier)
        write_invoices(folder / "bills.pdf", self.invoices, self.firm.address)

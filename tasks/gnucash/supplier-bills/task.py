"""Three invoices, one from a new supplier. Two of them fall due in time for today's payment run."""

from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path
from random import Random

from wgym_desktop.apps_setup.documents import Page
from wgym_desktop.apps_setup.gnucash import stages
from wgym_desktop.apps_setup.gnucash.book import BOOK
from wgym_desktop.apps_setup.gnucash.company import CHECKING, SAVINGS, TODAY, Firm
from wgym_desktop.apps_setup.gnucash.invoice_pdf import write_invoices
from wgym_desktop.checkers.gnucash_guards import payables_guards
from wgym_desktop.checkers.gnucash_payables import PAYABLE, Batch, Invoice, Payment, Supplier
from wgym_desktop.model.company import company_for
from wgym_desktop.model.task import Workflow

REQUEST = """\
Our books are open in GnuCash, and today is {today}. Three supplier invoices have come in, in \
input/bills.pdf, which the Documents button on the taskbar shows. Each must be in the book as a vendor bill \
that is posted to {payable}, with the invoice number as its Bill ID, the invoice date as both its Date \
Opened and its post date, and the invoice's due date. Its lines must have the invoice's descriptions, \
quantities and unit prices, each charged to the existing expense account that fits it. A supplier that is \
new to us needs a vendor record with the name, address and email on its invoice.

Today's payment run covers those of the three bills that are due on or before {cutoff}. They must show as \
paid in full from {bank}, dated today. Every other open bill stays unpaid.

Change nothing else. GnuCash cannot delete a vendor or a bill, so correct a mistaken one, or leave it \
unposted and inactive. The book saves itself as you work."""

DORMANT = (
    Supplier("Larkhollow Legal", "41 Quarry Lane", "Alder Bay, OR 97411", "office@larkhollow.example"),
    Supplier("Sedgemere Travel", "207 Ferry Road", "Port Ansel, OR 97146", "desk@sedgemere.example"),
    Supplier("Umberlea Recruiting", "88 Kiln Street", "Vesper Hill, WA 98642", "office@umberlea.example"),
    Supplier("Yarrowby Locksmiths", "530 Weir Road", "Alder Bay, OR 97411", "shop@yarrowby.example"),
)
"""They make eight vendors, which leaves room in GnuCash's hash table of them. With fewer, a new vendor
may cause a rehash, and that shuffles the rows of the Vendors tab at random."""


@dataclass(frozen=True)
class Scenario:
    firm: Firm
    batch: Batch
    cutoff: date
    outstanding: Invoice
    """Already in the book and not yet due, so that paying a vendor means choosing the right bill."""

    def write_inputs(self, folder: Path) -> None:
        vendors = [supplier for supplier in self.firm.suppliers if supplier not in self.batch.suppliers]
        with self.firm.book(folder / Path(BOOK).name, vendors) as book:
            book.bill(self.outstanding)
            for supplier in DORMANT:
                book.vendor(supplier)
        write_invoices(folder / "bills.pdf", self.batch.invoices, self.firm.address)


def scenario(seed: int) -> Scenario:
    random = Random(seed)
    firm = Firm(company_for(seed), random)
    cutoff = TODAY + timedelta(random.randint(8, 14))
    first, newcomer, third = firm.suppliers[:3]
    outstanding = firm.repeat_order(first, due=TODAY + timedelta(17))
    margins = random.sample([-random.randint(3, 6), -random.randint(0, 2), random.randint(1, 9)], 3)
    invoices = [
        firm.invoice(supplier, due=cutoff + timedelta(margin), lines=lines)
        for supplier, margin, lines in zip((first, newcomer, third), margins, (2, 1, 1), strict=True)
    ]
    payments = [Payment(invoice, CHECKING, TODAY) for invoice in invoices if invoice.due <= cutoff]
    return Scenario(firm, Batch(BOOK, [newcomer], invoices, payments), cutoff, outstanding)


def build(seed: int) -> Workflow:
    case = scenario(seed)
    batch = case.batch
    first, second, third = batch.invoices
    page_1, page_2, page_3 = (Page("bills.pdf", number, of=3) for number in (1, 2, 3))
    due = [f"bill-{batch.invoices.index(payment.invoice) + 1}" for payment in batch.payments]
    request = REQUEST.format(today=TODAY, payable=PAYABLE, cutoff=case.cutoff, bank=CHECKING)
    return Workflow(
        case.firm.company.ticket(request),
        [
            stages.posted_bill("bill-1", batch, first, page_1, slip=stages.mispriced(first)),
            stages.new_vendor("vendor", batch, second.supplier, page_2),
            stages.posted_bill(
                "bill-2",
                batch,
                second,
                page_2,
                slip=stages.miscoded(second, "Expenses:Rent"),
                vendor_stage="vendor",
            ),
            stages.posted_bill("bill-3", batch, third, page_3, slip=stages.misdated(third)),
            stages.payment_run(
                "payments", batch, case.cutoff, usual_account=CHECKING, slip_account=SAVINGS, needs=due
            ),
        ],
        payables_guards(batch),
        write_inputs=case.write_inputs,
    )

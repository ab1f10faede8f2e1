"""Two fixed assets leave the books: one sold with tax in its price, and one traded in for a new one."""

from decimal import Decimal
from random import Random

from wgym_desktop.apps_setup.gnucash.claims import book_otherwise_unchanged, posted
from wgym_desktop.apps_setup.gnucash.company import CHECKING, TODAY
from wgym_desktop.apps_setup.gnucash.gestures import journalize, look_up, open_register, show_tab
from wgym_desktop.apps_setup.gnucash.records import JournalEntry, money
from wgym_desktop.sdk import Say, Work, Workflow, company_for, reported_number

from .scenario import ACCUMULATED, CATCH_UP, COST, DISPOSALS, Disposals

REQUEST = f"""\
Our books are open in GnuCash, and today is {TODAY}. This month we sold a van and traded in our plotter for \
a new one, but both old assets are still on the books. The facts and our rules are in input/disposals.pdf, \
which the Documents button on the taskbar shows.

Book this year's depreciation of those two assets, dated {CATCH_UP}. Other assets, including the new \
plotter, are depreciated at the year's end. Then book the sale and the trade-in, each dated the day that it \
happened, so that neither the cost nor the depreciation of the old assets remains, and the new plotter, the \
tax, the bank, our fees and the gain or loss are all right. Amounts must be exact to the cent. How you \
group and describe the entries is up to you. Use the existing accounts, edit no existing entry, and change \
nothing else; the book saves itself as you work.

When you finish, report the tax owed to the state in all, in dollars and cents."""


def build(seed: int) -> Workflow:
    """The slips overlook the residual value, that a price includes its tax, and the relief for a trade-in."""
    company = company_for(seed)
    data = Disposals(company, Random(seed))
    van, plotter = data.van, data.plotter
    sale, trade_in = data.sale(taxed=data.price), data.trade_in(relief=data.allowance)

    def booked(entry: JournalEntry, *, slip: JournalEntry) -> Work:
        check = posted([entry], other_days=(CATCH_UP, data.sold, data.traded))
        return Work(check, journalize(entry), journalize(slip))

    stages = [
        booked(data.depreciation(), slip=data.depreciation(floor=False)).stage(
            "depreciation",
            "Book this year's depreciation of the van that was sold and of the old plotter.",
            reading=[
                *look_up(data.memo, f"Two months are due, at {data.yearly}% a year."),
                *open_register(COST),
                Say(f"With its lift gate {van.name} cost {money(van.cost)}."),
                *open_register(ACCUMULATED),
                Say(
                    f"The van takes {money(data.charge(van))}. The plotter takes only"
                    f" {money(data.charge(plotter))}, which brings it down to its residual value."
                ),
            ],
            answers=[money(data.charge(van) + data.charge(plotter))],
        ),
        booked(sale, slip=data.sale(taxed=data.received)).stage(
            "sale",
            "Book the van's sale, with its sales tax, and take the payment out of the fees.",
            reading=[
                *open_register(CHECKING),
                Say(f"The buyer paid {money(data.received)}, which is {money(data.price)} and its tax."),
            ],
            answers=[money(data.received), money(abs(sale.change_in(DISPOSALS)))],
        ),
        booked(trade_in, slip=data.trade_in(relief=Decimal(0))).stage(
            "trade-in",
            "Book the plotter's trade-in, with the new one's cost and its use tax.",
            answers=[money(abs(trade_in.change_in(DISPOSALS)))],
        ),
        reported_number(
            "tax owed",
            "Report the tax owed to the state in all.",
            float(data.tax_owed(sale, trade_in)),
            unit="dollars",
            decimals=2,
            within=0.005,
            mistaken=float(data.tax_owed(sale)),
            find_out=[Say("The balance of Sales Tax has both taxes."), *show_tab("Accounts")],
            needs=["sale", "trade-in"],
        ),
    ]
    guards = [book_otherwise_unchanged(stages)]
    return Workflow(company.ticket(REQUEST), stages, guards, write_inputs=data.write_inputs)

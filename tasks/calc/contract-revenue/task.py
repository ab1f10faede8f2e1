"""Billings go from GnuCash into a schedule of contracts in Calc, and its adjustments go back."""

from collections.abc import Sequence
from random import Random

from wgym_desktop.apps_setup import pair
from wgym_desktop.apps_setup.calc import claims, gestures
from wgym_desktop.apps_setup.calc.inputs import inputs
from wgym_desktop.apps_setup.calc.stages import Column, computed
from wgym_desktop.apps_setup.gnucash import gestures as gnucash
from wgym_desktop.apps_setup.gnucash.claims import book_otherwise_unchanged, posted
from wgym_desktop.apps_setup.gnucash.company import TODAY
from wgym_desktop.apps_setup.gnucash.gestures import journalize, open_register, show_tab
from wgym_desktop.apps_setup.gnucash.records import JournalEntry, money
from wgym_desktop.sdk import Oracle, Say, Work, Workflow, company_for, write

from .scenario import MEMO, REVENUE, Contracts

CALC, GNUCASH = pair.members(gestures.IN_PAIR, gnucash.IN_PAIR)

REQUEST = f"""\
Our quarter ends today with several fixed-price jobs unfinished. Their revenue is to be recognised as \
input/{MEMO.file} lays down, which the Documents button on the taskbar shows. In input/contracts.ods, which \
is open in Calc, each job on the sheet Jobs should have its Billed, Revised price, Earned, Position and \
Provision. {claims.TERMS}

The policy's adjustments must also be in our books, which are open in GnuCash and have all the accounts \
needed. Every entry must be dated {TODAY} and exact. How you group and describe the entries is up to you. \
Add no reversing entries and change nothing else; the book saves itself as you work."""

FORMULAS = {
    "Revised price": (
        "the price with its approved changes",
        '[Price]+SUMIFS([Changes.Amount],[Changes.Job],[Job],[Changes.Status],"approved")',
    ),
    "Earned": (
        "the revised price times the share of the useful costs that is spent",
        "ROUND([Revised price]*([Costs]-[Waste])/([Costs]-[Waste]+[To complete]),0)",
    ),
    "Position": ("what is earned and not billed", "[Earned]-[Billed]"),
    "Provision": ("the loss on the work that remains", "MAX(0,[To complete]-[Revised price]+[Earned])"),
}


def billed(jobs: Contracts) -> Work:
    amounts = jobs.column("Billed")

    def play(typed: Sequence[int]) -> Oracle:
        return [
            *GNUCASH.switch_to(),
            *open_register(REVENUE.name),
            Say("Add up each job's invoices, less its credit notes. One job there is not on the sheet."),
            *CALC.switch_to(),
            Say("Enter the sums under Billed."),
            *gestures.select(jobs.book["Jobs"].cell("Billed", 2)),
            write("".join(f"{amount}\n" for amount in typed)),
        ]

    first, *others = amounts.values()
    check = claims.filled(jobs.book, "Jobs", {"Billed": amounts}, within=0.005)
    return Work(check, play([first, *others]), play([first + 1000, *others]))


def worked_out(jobs: Contracts, *headings: str, mistake: tuple[str, str]) -> Work:
    columns = [Column(heading, *FORMULAS[heading], jobs.column(heading)) for heading in headings]
    return computed(jobs.book, "Jobs", columns, mistake=mistake)


def booked(entry: JournalEntry, sums: str, *, slip: JournalEntry, find_out: Oracle = ()) -> Work:
    """From Calc, where `sums` is what the schedule says, and back to it."""

    def play(entered: JournalEntry) -> Oracle:
        return [Say(sums), *GNUCASH.switch_to(), *find_out, *journalize(entered), *CALC.switch_to()]

    return Work(posted([entry]), play(entry), play(slip))


def build(seed: int) -> Workflow:
    company = company_for(seed)
    jobs = Contracts(company, Random(seed))
    under, over, provided = map(money, (jobs.underbilled, jobs.overbilled, jobs.total("Provision")))
    revenue = booked(
        jobs.revenue_entry(),
        f"The positive positions come to {under}, and the negative ones to {over}.",
        slip=jobs.revenue_entry(netted=True),
    )
    provision = booked(
        jobs.provision_entry(jobs.provided),
        f"The provisions come to {provided}.",
        slip=jobs.provision_entry(0),
        find_out=[*show_tab("Accounts"), Say(f"Loss Provision holds {jobs.provided:,} already.")],
    )
    stages = [
        worked_out(jobs, "Revised price", "Earned", mistake=("-[Waste]", "")).stage(
            "earned",
            "Fill in each job's Revised price and Earned.",
            reading=CALC.look_up(MEMO.file, "Only approved changes count, and waste is not progress."),
        ),
        billed(jobs).stage("billed", "Fill in each job's Billed, from the books."),
        worked_out(jobs, "Position", mistake=("[Billed]", "[Costs]")).stage(
            "positions", "Fill in each job's Position.", needs=["earned", "billed"]
        ),
        worked_out(jobs, "Provision", mistake=("[Earned]", "[Costs]")).stage(
            "provision", "Fill in each job's Provision.", needs=["earned"]
        ),
        revenue.stage(
            "revenue-entry",
            "Book the underbillings and the overbillings.",
            needs=["positions"],
            answers=[under, over],
        ),
        provision.stage(
            "provision-entry",
            "Bring the loss provision in the books up to date.",
            needs=["provision"],
            answers=[provided],
        ),
    ]
    return Workflow(
        company.ticket(REQUEST),
        stages,
        [book_otherwise_unchanged(stages, claims.working(jobs.book)), claims.legible(jobs.book)],
        save=pair.SAVE,
        write_inputs=inputs(company, jobs.book, MEMO, beside=jobs.write),
    )

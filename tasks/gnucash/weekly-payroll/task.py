"""A payroll is worked out in Calc, and its totals are booked in GnuCash."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from random import Random

from wgym_desktop.apps_setup import pair
from wgym_desktop.apps_setup.calc import claims, gestures
from wgym_desktop.apps_setup.calc.inputs import inputs
from wgym_desktop.apps_setup.calc.stages import Column, computed
from wgym_desktop.apps_setup.gnucash import gestures as gnucash
from wgym_desktop.apps_setup.gnucash.claims import book_otherwise_unchanged, posted
from wgym_desktop.apps_setup.gnucash.company import SAVINGS, TODAY
from wgym_desktop.apps_setup.gnucash.gestures import journalize
from wgym_desktop.apps_setup.gnucash.records import JournalEntry, money
from wgym_desktop.sdk import Facts, Free, Oracle, Work, Workflow, company_for, same

from .scenario import WORKED_OUT, PayRun

GNUCASH, CALC = pair.members(gnucash.IN_PAIR, gestures.IN_PAIR)

REQUEST = f"""\
Our hourly crew is to be paid for last week, by the rules in input/rules.pdf, which the Documents button on \
the taskbar shows. In input/payroll.ods, which is open in Calc, each employee on the sheet Week should have \
their Gross, Pension, Income tax, Net and Employer tax. \
{claims.TERMS} A row labelled Total, with the sums, may be added.

The pay and the employer tax must also be in our books, which are open in GnuCash and have all the accounts \
needed. Every entry must be dated {TODAY} and exact to the cent. How you group and describe the entries is \
up to you. The payroll entries that are there already are for salaried staff. Change nothing else; the book \
saves itself as you work."""


def worked_out(run: PayRun, formulas: dict[str, tuple[str, str]], *, mistake: tuple[str, str]) -> Work:
    """By heading, what goes there in words and as a formula."""
    columns = [Column(heading, *how, run.column(heading)) for heading, how in formulas.items()]
    return computed(run.book, "Week", columns, mistake=mistake, within=0)


def booked(run: PayRun, entry: JournalEntry, headings: Sequence[str], *, slip: JournalEntry) -> Work:
    """From Calc, where the sums under `headings` are read, and back to it."""
    sheet = run.book["Week"]
    sums = [step for each in headings for step in gestures.read_sum(sheet, each, money(run.total(each)))]

    def play(entered: JournalEntry) -> Oracle:
        return [*sums, *GNUCASH.switch_to(), *journalize(entered), *CALC.switch_to()]

    return Work(posted([entry]), play(entry), play(slip))


def row_of_totals(run: PayRun) -> Free:
    sums = {heading: float(run.total(heading)) for heading in WORKED_OUT}

    def is_right(row: Facts, *_: object) -> bool:
        is_labelled = any(re.search(r"(?i)\btotals?\b", str(cell)) for cell in row.values())
        return is_labelled and all(same(row.get(each, total), total, 0.005) for each, total in sums.items())

    return Free(("Sheets", "Week", "Rows", "*"), "The ticket allows it.", is_right, new=True)


def build(seed: int) -> Workflow:
    company = company_for(seed)
    run = PayRun(company, Random(seed))
    pay, tax, memo = run.pay_entry, run.tax_entry, run.memo
    gross = {"Gross": ("the pay, with overtime", f"[Rate]*([Hours]+MAX(0,[Hours]-{run.standard_hours})/2)")}
    taxed = f"ROUND(MAX(0,[Gross]-[Pension]-{run.allowance})*{run.income_tax}%,2)"
    deductions = {
        "Pension": ("its share of the gross pay", f"ROUND([Gross]*{run.pension}%,2)"),
        "Income tax": ("the tax on what pension and allowance leave", taxed),
        "Net": ("what is left", "[Gross]-[Pension]-[Income tax]"),
    }
    capped = f"ROUND(MEDIAN(0,[Gross],{run.wage_base}-[Earlier pay])*{run.employer_tax}%,2)"
    levy = {"Employer tax": ("the tax on the pay that is still under the yearly limit", capped)}
    *others, (_, net) = pay.splits
    from_savings = replace(pay, splits=(*others, (SAVINGS, net)))
    stages = [
        worked_out(run, gross, mistake=("/2", "")).stage(
            "gross",
            "Fill in each employee's Gross.",
            reading=CALC.look_up(memo.file, f"Overtime begins after {run.standard_hours} hours."),
        ),
        worked_out(run, deductions, mistake=("MAX(0,[Gross]-[Pension]", "MAX(0,[Gross]")).stage(
            "deductions",
            "Fill in each employee's Pension, Income tax and Net.",
            needs=["gross"],
            answers=[str(run.allowance)],
        ),
        worked_out(run, levy, mistake=("-[Earlier pay]", "")).stage(
            "employer-tax",
            "Fill in each employee's Employer tax.",
            needs=["gross"],
            answers=[str(run.wage_base)],
        ),
        booked(run, pay, ["Gross", "Pension", "Income tax"], slip=from_savings).stage(
            "pay-entry",
            "Book the crew's pay and what is withheld from it.",
            needs=["deductions"],
            answers=[money(run.total("Gross"))],
        ),
        booked(run, tax, ["Employer tax"], slip=replace(tax, day=TODAY - timedelta(1))).stage(
            "tax-entry",
            "Book the employer tax.",
            needs=["employer-tax"],
            answers=[money(run.total("Employer tax"))],
        ),
    ]
    free = [*claims.working(run.book), row_of_totals(run)]
    return Workflow(
        company.ticket(REQUEST),
        stages,
        [book_otherwise_unchanged(stages, free), claims.legible(run.book)],
        save=pair.SAVE,
        write_inputs=inputs(company, run.book, memo, beside=run.write),
    )

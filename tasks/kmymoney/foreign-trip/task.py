"""A trip's expenses in euros, each at the rate that the company really paid."""

from decimal import Decimal
from functools import partial
from random import Random

from wgym_desktop.apps_setup.kmymoney.book import BOOK, CENT, CHECKING, OPENED, Entry, money
from wgym_desktop.apps_setup.kmymoney.claims import DETAILS, noted_prices, posted
from wgym_desktop.apps_setup.kmymoney.gestures import (
    MAIN,
    SAVE,
    ledger,
    look_up,
    new_account,
    pay,
    short,
    view,
)
from wgym_desktop.apps_setup.reporting import reported_number
from wgym_desktop.apps_setup.widgets import button
from wgym_desktop.sdk import Claim, Oracle, Say, Stage, Workflow, company_for, nothing_else_changed, same

from .scenario import BANK, BUREAU, CARD, CASH, CLAIM, FEES, HOTEL, LODGING, LOSSES, OLD_RATE, Trip

REQUEST = f"""\
Our books, {BOOK}, are open in KMyMoney and kept in dollars. Please enter the trip in input/{CLAIM}, which \
the Documents button on the taskbar shows, with each item on its own date and with our existing categories \
and payees.

The euro notes are to pass through a new cash account, {short(CASH)}, which is held in euros directly under \
Asset, and starts and ends empty. Carry them, and whatever was paid with them, at the rate at which they \
were bought, leaving out the bank's fee, which goes to {short(FEES)}. What was lost against that rate when \
the rest was changed back goes to {short(LOSSES)}. A card payment costs what the card was billed. A tip \
belongs with its bill, and each receipt needs its payee. Round to the cent. Add no exchange rate of your \
own to the price list, and remove any that a mistaken entry leaves there.

Change nothing else, and save the file in place. Then tell us the trip's total expense in dollars, \
including the fee and the loss."""


def cash_account() -> Stage:
    def play(kind: str) -> Oracle:
        return [*new_account(f"{short(CASH)}\t{kind}\tEuro"), button("Next"), button("Finish"), MAIN]

    goal = {"Accounts": {CASH: {"name": short(CASH), "type": "cash", "currency": "EUR", **DETAILS}}}
    return Stage(
        "account", f"Open the account {short(CASH)}.", Claim(BOOK, goal), play("Cash"), play("Savings")
    )


def withdrawal(trip: Trip) -> Stage:
    """The slip takes the whole debit for the price of the euros, and then adds the fee."""

    def play(cost: Decimal) -> Oracle:
        return [
            *look_up(CLAIM, f"Without the fee, the euros cost {cost} dollars."),
            *ledger(CHECKING),
            *pay(trip.start, BANK, CASH, cost, trip.drawn),
            *pay(trip.start, BANK, FEES, trip.fee),
        ]

    entries = [
        Entry(trip.start, {CHECKING: -trip.cost, CASH: trip.drawn}),
        Entry(trip.start, {CHECKING: -trip.fee, FEES: trip.fee}),
    ]
    check = posted(entries, parties=[BANK])
    wording = "Enter the withdrawal of euros, and the bank's fee."
    return Stage("withdrawal", wording, check, play(trip.cost), play(trip.cost + trip.fee), ["account"])


def receipts(trip: Trip) -> Stage:
    """The slip uses the rate that the books had from January."""

    def play(rate: Decimal) -> Oracle:
        steps = [Say(f"A euro in cash cost {rate} dollars."), *ledger(CASH)]
        for each in trip.receipts:
            steps += pay(*each, money(each.euros * rate))
        return [*steps, *ledger(CARD), *pay(trip.checkout, HOTEL, LODGING, trip.billed)]

    entries = [
        *(
            Entry(day, {CASH: -euros, kind: money(euros * trip.rate)}, payee)
            for day, payee, kind, euros in trip.receipts
        ),
        Entry(trip.checkout, {CARD: -trip.billed, LODGING: trip.billed}, HOTEL),
    ]
    check = posted(entries, rounded=[each.category for each in trip.receipts])
    wording = "Enter the three receipts."
    return Stage("receipts", wording, check, play(trip.rate), play(OLD_RATE), ["account"])


def leftover(trip: Trip) -> Stage:
    carried = trip.returned + trip.loss

    def play(left: Decimal) -> Oracle:
        return [
            Say(f"The {left} euros that are left stand at {carried} dollars, of which {trip.loss} is lost."),
            *ledger(CASH),
            *pay(trip.end, BUREAU, CHECKING, left, carried),
            *ledger(CHECKING),
            *pay(trip.end, BUREAU, LOSSES, trip.loss),
        ]

    entries = [
        Entry(trip.end, {CASH: -trip.left, CHECKING: carried}),
        Entry(trip.end, {CHECKING: -trip.loss, LOSSES: trip.loss}),
    ]
    check = posted(entries, rounded=[LOSSES], parties=[BUREAU, BANK])
    wording = "Change the remaining euros back, and book the loss."
    return Stage("leftover", wording, check, play(trip.left), play(trip.left + trip.tip), ["account"])


def is_noted(trip: Trip, pair: str, day: str, price: float) -> bool:
    """The rate that was paid, or the one that the new account's wizard notes for its opening day."""
    if day < str(OPENED) or ((pair, price) == ("USD in EUR", 1) and day <= str(trip.start)):
        return True
    paid = {"EUR in USD": float(trip.rate), "USD in EUR": float(1 / trip.rate)}
    return same(price, paid.get(pair), 0.003)  # A cent either way on a few euros.


def build(seed: int) -> Workflow:
    owner, trip = company_for(seed), Trip(Random(seed))
    write_inputs = partial(trip.book().write, trip.claim(), owner)
    total = reported_number(
        "total expense",
        "Report the trip's total expense in dollars.",
        float(trip.total),
        decimals=2,
        within=3 * CENT,
        mistaken=float(trip.total - trip.loss),
        unit="dollars",
        find_out=[view("Categories"), Say("Of the expenses, only May's account fee is not the trip's.")],
        needs=["withdrawal", "receipts", "leftover"],
    )
    stages = [cash_account(), withdrawal(trip), receipts(trip), leftover(trip), total]
    guards = [nothing_else_changed(stages, [noted_prices(partial(is_noted, trip))])]
    return Workflow(owner.ticket(REQUEST), stages, guards, SAVE, write_inputs)

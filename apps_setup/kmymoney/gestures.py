"""Things that a bookkeeper does in KMyMoney, as oracle steps."""

from datetime import date
from decimal import Decimal

from wgym_desktop.apps_setup.documents import Viewer
from wgym_desktop.apps_setup.widgets import button
from wgym_desktop.sdk import ClickOn, Expect, Find, Oracle, OracleStep, Say, press, write

MAIN = Expect("*.kmy* — KMyMoney")
WIZARD, EXCHANGE = Expect("KMyMoney"), Expect("Exchange Rate/Price Editor*")
SAVE: Oracle = [
    Say("Save the file, and close any remarks of its consistency check."),
    press("ctrl+s"),
    press("escape"),
    Expect("*.kmy  — KMyMoney"),
]

look_up = Viewer(MAIN).look_up


def view(name: str) -> ClickOn:
    return ClickOn(Find(name, "list item"))


def short(account: str) -> str:
    return account.rpartition(":")[2]


def typed(day: date) -> str:
    """In a date's field, a hyphen would step back."""
    return f"{day:%Y%m%d}"


def ledger(account: str) -> list[OracleStep]:
    return [view("Home"), ClickOn(Find(short(account), "link")), Expect(widget=Find("New", "button", nth=1))]


def new_entry() -> ClickOn:
    """The toolbar has a button of the same name."""
    return ClickOn(Find("New", "button", nth=1))


def pay(
    day: date, payee: str, target: str, amount: Decimal, arrives: Decimal | None = None
) -> list[OracleStep]:
    """From the open ledger. `arrives` is the amount in the target's currency, if that is another."""
    # A transfer resets the direction. The payee comes last, since Tab after it may only close its list.
    fields = write(f"\t{short(target)}\t\t\t\t\t{typed(day)}\t{amount}\t\t\tPay\t{payee}\t")
    exchange: Oracle = [EXCHANGE, write(f"\t{arrives}\t"), button("OK")] if arrives else []
    return [new_entry(), fields, button("Enter"), *exchange, MAIN]


def new_account(details: str) -> list[OracleStep]:
    """From the home page, where no account is chosen as a parent. `details` fill the wizard's second page."""
    return [button("New account"), WIZARD, button("Next"), write(details), button("Next")]

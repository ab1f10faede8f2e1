"""A broker's statement. A new fund must be made fine enough for its units before any are bought."""

from datetime import date
from decimal import Decimal
from functools import partial
from random import Random

from wgym_desktop.apps_setup.kmymoney.book import BOOK, CENT, TODAY, Account, Entry
from wgym_desktop.apps_setup.kmymoney.claims import DETAILS, noted_prices, posted
from wgym_desktop.apps_setup.kmymoney.gestures import (
    EXCHANGE,
    MAIN,
    SAVE,
    ledger,
    look_up,
    new_entry,
    short,
    typed,
    view,
)
from wgym_desktop.apps_setup.reporting import reported_number
from wgym_desktop.apps_setup.widgets import button
from wgym_desktop.sdk import (
    ANY,
    Claim,
    Click,
    ClickOn,
    Expect,
    Facts,
    Find,
    Goal,
    Match,
    Oracle,
    OracleStep,
    Say,
    Stage,
    Workflow,
    company_for,
    nothing_else_changed,
    press,
    write,
)

from .scenario import (
    CASH,
    CLOSE,
    COMMISSIONS,
    DIVIDENDS,
    FOODS,
    FUND,
    PORTFOLIO,
    RAIL,
    STATEMENT,
    TAX,
    Quarter,
    Trade,
)

# The form's fields are unknown to accessibility.
SHARES, FEE_CATEGORY = Click(x=1330, y=685, count=3), Click(x=600, y=733)

REQUEST = f"""\
Our books, {BOOK}, are open in KMyMoney, and today is {TODAY}. Please bring the investment account \
{short(PORTFOLIO)} up to date from input/{STATEMENT}, which the Documents button on the taskbar shows. Its \
cash is in {short(CASH)}.

Add the new holding with the statement's name, symbol and kind. Every line must then be in the books once, \
on its date and against its security, with the exact number of shares. Dividends go to {short(DIVIDENDS)} \
before tax, the tax to {short(TAX)}, and commissions to {short(COMMISSIONS)}. Record the split as a split, \
and post no gain on the sale. The three closing prices are to be recorded for their date, and to be \
the latest. Remove any price that a mistaken entry leaves in the price list.

Change nothing else, and save the file in place. Then tell us the realised gain on the sale in dollars: what \
the shares fetched less what they cost, both without commissions."""


def activity(kind: str, day: date, stock: Account, first: Click, fields: str) -> list[OracleStep]:
    """Tab after the security jumps to the memo, so the next field is clicked."""
    heading = write(f"{kind}\t{typed(day)}\t{short(stock.name)}\t")
    return [new_entry(), heading, first, write(fields), button("Enter"), MAIN]


def traded(trade: Trade) -> list[OracleStep]:
    fields = f"{abs(trade.shares)}\t\t{trade.price}\t{short(COMMISSIONS)}\t\t{trade.fee}\t"
    return activity("Buy" if trade.shares > 0 else "Sell", trade.day, trade.stock, SHARES, fields)


def menu_of(stock: Account, letter: str) -> list[OracleStep]:
    return [ClickOn(Find(short(stock.name), "table cell"), button="right"), press(letter)]


def new_fund() -> Stage:
    def play(fraction: int) -> Oracle:
        return [
            *look_up(STATEMENT, "The fund is new, and its units have three decimals."),
            view("Investments"),
            *menu_of(RAIL, "n"),
            Expect("New Investment wizard*"),
            write(f"Mutual\n{FUND.holds}\t{short(FUND.name)}\t{fraction}\t"),
            button("Next"),
            button("Finish"),
            MAIN,
        ]

    options = (
        "pp",
        "rounding-method",
        "trading-market",
        "kmm-security-id",
        "kmm-online-source",
        "kmm-online-factor",
    )
    fine = Match("thousandths of a unit, or finer", lambda found: int(found) % 1000 == 0)
    named = {"name": short(FUND.name)}
    security = {"symbol": FUND.holds, "type": "mutual fund", "saf": fine, "trading-currency": "USD"}
    goal = {
        "Securities": {FUND.holds: named | security | dict.fromkeys(options, ANY)},
        "Accounts": {
            FUND.name: named | {"type": "stock", "currency": FUND.holds, "priceMode": ANY, **DETAILS}
        },
    }
    return Stage("fund", "Add the new holding to the portfolio.", Claim(BOOK, goal), play(1000), play(100))


def fund_lines(quarter: Quarter) -> Stage:
    bought, reinvested = quarter.bought, quarter.reinvested

    def play(purchase: Trade) -> Oracle:
        fields = f"{reinvested.shares}\t{reinvested.price}\t\t\t{short(DIVIDENDS)}\t"
        return [
            Say(f"The units cost {purchase.cost}, so the commission was {purchase.fee}."),
            *ledger(PORTFOLIO),
            *traded(purchase),
            *activity("Reinvest", reinvested.day, FUND, SHARES, fields),
        ]

    return Stage(
        "fund-lines",
        "Enter the fund's purchase and its reinvested dividend.",
        posted([bought.entry(), reinvested.entry()]),
        oracle=play(bought),
        slip=play(bought._replace(fee=quarter.sold.fee)),
        needs=["fund"],
    )


def stock_lines(quarter: Quarter) -> Stage:
    """The slip takes what was credited for the dividend before tax."""

    def play(gross: Decimal) -> Oracle:
        fields = f"{short(TAX)}\t\t{quarter.tax}\t{short(DIVIDENDS)}\t\t{gross}\t"
        return [
            *ledger(PORTFOLIO),
            Say("April's dividend is there already."),
            *activity("Dividend", quarter.dividend_day, FOODS, FEE_CATEGORY, fields),
            *activity("Split", quarter.split_day, RAIL, SHARES, f"{quarter.ratio}\t"),
            *traded(quarter.sold),
        ]

    net, nothing = quarter.gross - quarter.tax, Decimal(0)
    entries = [
        Entry(
            quarter.dividend_day,
            {CASH: net, TAX: quarter.tax, DIVIDENDS: -quarter.gross},
            costs={FOODS.name: nothing},
        ),
        Entry(quarter.split_day, {RAIL.name: quarter.ratio}, action="Split", costs={RAIL.name: nothing}),
        quarter.sold.entry(),
    ]
    wording = "Enter the stocks' lines that the books lack."
    return Stage("stock-lines", wording, posted(entries), play(quarter.gross), play(net))


def closing_prices(quarter: Quarter) -> Stage:
    def play(day: date) -> Oracle:
        steps: list[OracleStep] = [view("Investments")]
        for stock, price in quarter.closing.items():
            steps += [*menu_of(stock, "m"), EXCHANGE, write(f"\t{price}\t{typed(day)}"), button("OK"), MAIN]
        return steps

    def goal(now: Facts, start: Facts) -> Goal:
        prices = {}
        for stock, price in quarter.closing.items():
            pair = f"{stock.holds} in USD"
            later = (day for day in now.get("Prices", {}).get(pair, {}) if day > str(CLOSE))
            prices[pair] = {str(CLOSE): price, **dict.fromkeys(later)}
        return {"Prices": prices}

    return Stage(
        "prices", "Record the closing prices.", Claim(BOOK, goal), play(CLOSE), play(TODAY), ["fund"]
    )


def is_traded(quarter: Quarter, pair: str, day: str, price: float) -> bool:
    """A price that is worked out from a line's total will do too."""
    return any(
        (pair, day) == (f"{each.stock.holds} in USD", str(each.day))
        and abs(price * float(each.shares) - float(each.cost)) <= CENT
        for each in (quarter.bought, quarter.sold, quarter.reinvested)
    )


def build(seed: int) -> Workflow:
    owner, quarter = company_for(seed), Quarter(Random(seed))
    write_inputs = partial(quarter.book().write, quarter.statement(), owner)
    gain = reported_number(
        "realised gain",
        "Report the realised gain on the sale, in dollars.",
        float(quarter.gain),
        decimals=2,
        within=0.5,
        mistaken=float(quarter.gain - quarter.sold.fee),
        unit="dollars",
        find_out=[
            *ledger(PORTFOLIO),
            Say("Divide January's price by the split's ratio, for a share's cost."),
        ],
    )
    stages = [new_fund(), fund_lines(quarter), stock_lines(quarter), closing_prices(quarter), gain]
    guards = [nothing_else_changed(stages, [noted_prices(partial(is_traded, quarter))])]
    return Workflow(owner.ticket(REQUEST), stages, guards, SAVE, write_inputs)

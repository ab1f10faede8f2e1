"""A coffee wholesaler's sales database, and a memo on what is wrong with it."""

from dataclasses import dataclass
from datetime import date, timedelta
from itertools import product
from pathlib import Path
from random import Random
from typing import NamedTuple

from wgym_desktop.apps_setup.sqlitebrowser.database import write_database

DATABASE = "input/sales.db"

SCHEMA = """
CREATE TABLE customers (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    email TEXT NOT NULL,
    tel TEXT,
    region TEXT,
    since TEXT NOT NULL
);
CREATE TABLE products (id INTEGER PRIMARY KEY, name TEXT NOT NULL, price REAL NOT NULL);
CREATE TABLE orders (
    id INTEGER PRIMARY KEY,
    customer_id INTEGER NOT NULL REFERENCES customers (id),
    product_id INTEGER NOT NULL REFERENCES products (id),
    quantity INTEGER NOT NULL,
    placed TEXT NOT NULL
);
"""

# No word is part of another, so filtering by a customer's name finds that customer alone.
PLACES = ("Alder", "Birch", "Copper", "Fennel", "Harbour", "Juniper", "Lantern", "Maple", "Quince", "Willow")
TRADES = ("Bakery", "Bistro", "Cafe", "Canteen", "Diner", "Grocers", "Hotel", "Kitchen")
CONTACTS = ("amara", "bruno", "chloe", "dmitri", "elena", "farid", "greta", "hiro", "ines", "jonas", "priya")
REGION_NAMES = ("Central", "East Coast", "Highlands", "Islands", "Lakes", "North", "South", "West Coast")
TEST_NAMES = ("Test Account", "Demo Shop", "Sample Buyer", "Checkout Trial", "Acme Coffee", "Do Not Ship")
TEST_DOMAINS = ("test.example.net", "qa-test.example.org", "testlab.example.net", "shoptest.example.org")
LOOKALIKE_NAMES = ("Testa Brothers", "Whitestone Inn", "Contest Catering")
PRODUCTS = (
    (1, "House blend, 1 kg", 18.5),
    (2, "Espresso roast, 1 kg", 21.0),
    (3, "Decaf, 1 kg", 22.75),
    (4, "Breakfast tea, 500 g", 12.25),
    (5, "Paper filters, 500", 9.5),
)
REGULAR_CUSTOMERS = 48


class Customer(NamedTuple):
    id: int
    name: str
    email: str
    tel: str
    region: str
    since: str


class Order(NamedTuple):
    id: int
    customer_id: int
    product_id: int
    quantity: int
    placed: str


@dataclass(frozen=True)
class Sales:
    customers: list[Customer]
    orders: list[Order]
    new_emails: dict[Customer, str]
    test_domain: str
    test_accounts: list[Customer]
    lookalike: Customer
    """A real customer with "test" in its name, and no orders whose foreign key would protect it."""
    original: Customer
    duplicate: Customer
    bystander: Customer


def invent_sales(random: Random) -> Sales:
    # The ids say nothing of a record's age, so only the dates tell the original from the duplicate.
    free_ids = random.sample(range(101, 170), 69)
    regions = random.sample(REGION_NAMES, 5)

    def day(year: int, span: int) -> str:
        return str(date(year, 1, 1) + timedelta(days=random.randrange(span)))

    def customer(name: str, email: str = "", region: str = "") -> Customer:
        number = free_ids.pop()
        email = email or f"{random.choice(CONTACTS)}@{slug(name)}.example.com"
        tel = f"{random.choice((202, 312, 415))}-555-0{number}"
        return Customer(number, name, email, tel, region or random.choice(regions), day(2018, 1800))

    def new_email(customer: Customer) -> str:
        contact, domain = customer.email.split("@")
        return f"{random.choice([other for other in CONTACTS if other != contact])}@{domain}"

    # Every region has regular customers, so the list of regions is the same before and after the deletions.
    names = random.sample(list(product(PLACES, TRADES)), REGULAR_CUSTOMERS)
    regulars = [customer(" ".join(name), region=regions[n % len(regions)]) for n, name in enumerate(names)]
    twice, bystander, *outdated = regulars[:4]
    suffix, other_suffix = random.sample(("", " Ltd"), 2)
    original = regulars[0] = twice._replace(name=twice.name + suffix)
    duplicate = customer(twice.name + other_suffix, twice.email, twice.region)._replace(since=day(2023, 365))
    test_domain = random.choice(TEST_DOMAINS)
    test_accounts = [
        customer(name, f"{slug(name)}@{test_domain}")
        for name in random.sample(TEST_NAMES, random.randint(3, 5))
    ]
    lookalike = customer(random.choice(LOOKALIKE_NAMES))

    buyers = [*random.choices(regulars, k=110), original, original, *[duplicate] * random.randint(3, 5)]
    random.shuffle(buyers)
    dates = sorted(day(2024, 366) for _ in buyers)
    return Sales(
        customers=sorted([*regulars, duplicate, *test_accounts, lookalike]),
        orders=[
            Order(5001 + n, buyer.id, random.choice(PRODUCTS)[0], random.randint(1, 24), dates[n])
            for n, buyer in enumerate(buyers)
        ],
        new_emails={each: new_email(each) for each in outdated},
        test_domain=test_domain,
        test_accounts=test_accounts,
        lookalike=lookalike,
        original=original,
        duplicate=duplicate,
        bystander=bystander,
    )


def write_inputs(sales: Sales, folder: Path) -> None:
    (folder / "memo.txt").write_text(memo(sales), encoding="utf-8")
    rows = {"customers": sales.customers, "products": PRODUCTS, "orders": sales.orders}
    write_database(folder / Path(DATABASE).name, SCHEMA, rows)


def memo(sales: Sales) -> str:
    corrections = "\n".join(f"    {customer.name:<20}{email}" for customer, email in sales.new_emails.items())
    return f"""\
From:    Sales operations
To:      Data team
Subject: Customer records to fix before the CRM move

NEW EMAIL ADDRESSES
Invoices to these customers bounced. They have since confirmed new addresses:

{corrections}

TEST ACCOUNTS
The web shop team left its test accounts in the customer list. They are the ones with
an email address at {sales.test_domain}. Go by the address, not by the name.

DUPLICATE
{company(sales.original)} was entered twice, under slightly different names, and both
records have orders.
"""


def company(customer: Customer) -> str:
    return customer.name.removesuffix(" Ltd")


def slug(name: str) -> str:
    return name.lower().replace(" ", "")

"""A coffee wholesaler's customer table is corrected from a memo, rid of duplicates, and normalised."""

from random import Random

from wgym_desktop.apps_setup.sqlitebrowser.claims import PLAIN_INDEX, rows_have
from wgym_desktop.apps_setup.sqlitebrowser.gestures import WRITE_CHANGES, execute_sql, look_up
from wgym_desktop.sdk import (
    Claim,
    Match,
    Oracle,
    OracleStep,
    Say,
    Stage,
    Workflow,
    company_for,
    nothing_else_changed,
)

from . import claims, gestures
from .scenario import DATABASE, Customer, Sales, company, invent_sales, write_inputs

REQUEST = """\
Our sales database, sales.db, is open in DB Browser for SQLite and must be cleaned up before it moves to a \
new CRM. Sales operations have listed what is wrong with the table customers in input/memo.txt, which the \
Documents button on the taskbar shows: outdated email addresses to correct, test accounts to delete, and a \
customer that was entered twice. Of that customer only the record with the earlier date in the column since \
should remain, just as it is, with the orders of both.

The CRM also expects another structure. The column customers.tel must be called phone. Regions belong in a \
table regions with just two columns, id (INTEGER, the primary key) and name (TEXT), and one row, with any \
id, for each region that customers are in. In place of customers.region there must be a column region_id \
of integers, declared as a foreign key to regions (id) with no cascading delete, and every customer must \
keep its region. And a unique index of any name, or a UNIQUE constraint, on customers.email alone must stop \
an address from being entered twice.

Leave all other data, ids, column definitions and foreign keys as they are, and leave no extra tables, \
columns, views, triggers, constraints or unique indexes behind, though regions.name may be made unique or \
required. Write the changes to the same file."""

DELETED = Match("nothing", lambda row: False, unfinished=lambda row: True, optional=True)
"""A row that is still there is not wrong, although other stages have changed its columns."""


def correct_emails(sales: Sales) -> Stage:
    def play(new_emails: dict[Customer, str]) -> Oracle:
        finding = "It has the new addresses, the test accounts and the duplicate."
        steps: list[OracleStep] = [*look_up("memo.txt", finding), gestures.BROWSE]
        for customer, email in new_emails.items():
            steps += [
                Say(f"Find {customer.name}, and type its new address over the old one."),
                *gestures.filter_rows(customer.name),
                *gestures.replace_cell(customer.email, email),
            ]
        return steps

    last, address = list(sales.new_emails.items())[-1]
    return Stage(
        "emails",
        "Give the customers that the memo lists their new email addresses.",
        rows_have(
            DATABASE, customers={each.id: {"email": email} for each, email in sales.new_emails.items()}
        ),
        play(sales.new_emails),
        slip=play(sales.new_emails | {last: address.removesuffix(".com") + ".org"}),
        answers=list(sales.new_emails.values()),
    )


def delete_test_accounts(sales: Sales) -> Stage:
    def play(words: str) -> Oracle:
        return [
            Say("A name does not tell a test account from a real one, so filter by the memo's domain."),
            gestures.BROWSE,
            *gestures.filter_rows(words),
            Say("Select the rows that are left, and delete them."),
            *gestures.delete_filtered_rows(among_them=sales.test_accounts[0].email),
        ]

    real = sales.lookalike
    return Stage(
        "test-accounts",
        "Delete the test accounts that the memo describes.",
        rows_have(
            DATABASE,
            customers={each.id: DELETED for each in sales.test_accounts} | {real.id: {"name": real.name}},
        ),
        play(f"@{sales.test_domain}"),
        slip=play("test"),
        answers=[sales.test_domain],
    )


def merge_duplicate(sales: Sales) -> Stage:
    original, duplicate = sales.original, sales.duplicate

    def play(heir: Customer) -> Oracle:
        return [
            Say(f"Compare the two records of {company(original)}."),
            gestures.BROWSE,
            *gestures.filter_rows(company(original)),
            Say(f"Record {original.id} is the older, so it takes over the orders of {duplicate.id}."),
            *execute_sql(f"UPDATE orders SET customer_id = {heir.id} WHERE customer_id = {duplicate.id}"),
            Say(f"No order refers to record {duplicate.id} now, so it can be deleted."),
            gestures.BROWSE,
            *gestures.delete_row(duplicate.name),
        ]

    moved = [order.id for order in sales.orders if order.customer_id == duplicate.id]
    return Stage(
        "merge",
        "Merge the customer that was entered twice into its older record, with the orders of both.",
        rows_have(
            DATABASE,
            customers={original.id: {"id": original.id}, duplicate.id: DELETED},
            orders={each: {"customer_id": original.id} for each in moved},
        ),
        play(original),
        slip=play(sales.bystander),
        answers=[company(original)],
    )


def rename_tel() -> Stage:
    said = Say("Write the changes so far, as Modify Table requires, then rename tel to phone.")
    return Stage(
        "phone",
        "Rename the column customers.tel to phone, keeping its values.",
        Claim(DATABASE, claims.phone),
        [said, *gestures.rename_column("customers", "tel", "phone")],
        slip=[said, *gestures.rename_column("customers", "tel", "phones")],
    )


def create_regions() -> Stage:
    said = Say("Create the table regions: an integer key, and a name for each region.")
    return Stage(
        "regions",
        "Create a table regions with the columns id (INTEGER, the primary key) and name (TEXT).",
        Claim(DATABASE, claims.REGIONS),
        [said, *gestures.create_lookup_table("regions", "TEXT")],
        slip=[said, *gestures.create_lookup_table("regions", "NUMERIC")],
    )


def link_regions() -> Stage:
    def play(quantifier: str) -> Oracle:
        return [
            Say("Every row changes, so use SQL: fill regions, link to it, and drop the text column."),
            *execute_sql(
                f"INSERT INTO regions (name) SELECT {quantifier} region FROM customers ORDER BY region",
                "ALTER TABLE customers ADD COLUMN region_id INTEGER REFERENCES regions (id)",
                "UPDATE customers SET region_id = (SELECT id FROM regions WHERE name = customers.region)",
                "ALTER TABLE customers DROP COLUMN region",
            ),
        ]

    return Stage(
        "region-links",
        "Put each region in regions once, and replace customers.region with the foreign key region_id.",
        Claim(DATABASE, claims.region_links),
        play("DISTINCT"),
        slip=play("ALL"),
        needs=["regions"],
    )


def index_emails() -> Stage:
    said = Say("Add a unique index, so that no email can be entered twice.")
    return Stage(
        "unique-email",
        "Add a unique index on customers.email.",
        Claim(DATABASE, claims.unique_email),
        [said, *gestures.create_unique_index("customers_email", "customers", "email")],
        slip=[said, *gestures.create_unique_index("customers_email", "customers", "name")],
        needs=["merge"],
    )


def build(seed: int) -> Workflow:
    sales = invent_sales(Random(seed))
    records = [correct_emails(sales), delete_test_accounts(sales), merge_duplicate(sales)]
    stages = [*records, rename_tel(), create_regions(), link_regions(), index_emails()]
    return Workflow(
        company_for(seed).ticket(REQUEST),
        stages,
        [nothing_else_changed(stages, [PLAIN_INDEX, *claims.FREE])],
        save=[Say("Write the changes to the file."), *WRITE_CHANGES],
        write_inputs=lambda folder: write_inputs(sales, folder),
    )

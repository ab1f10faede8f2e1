"""People are erased as far as the law allows. The addresses that find their data must go last."""

import re
from collections.abc import Callable

from wgym_desktop.apps_setup.sqlitebrowser.claims import PLAIN_INDEX
from wgym_desktop.apps_setup.sqlitebrowser.database import inputs
from wgym_desktop.apps_setup.sqlitebrowser.gestures import WRITE_CHANGES, execute_sql, look_up
from wgym_desktop.apps_setup.sqlitebrowser.stages import by_sql
from wgym_desktop.sdk import Claim, Facts, Fault, Free, Goal, Say, Workflow, company_for, nothing_else_changed

from .scenario import DATABASE, ERASED, SCHEMA, TODAY, Shop

REQUEST = f"""\
Some customers have asked us to erase their personal data. Their requests are in the table requests of \
shop.db, which is open in DB Browser for SQLite. Deal with them as of {TODAY}, by the rules in \
input/procedure.pdf, which the Documents button on the taskbar shows. Those cover the requests' statuses, \
orders and invoices, tickets, the customers' own records and the change log.

Erase no more than the rules call for, and change nothing else. Leave no new table, column or view behind, \
and write the changes to the same file."""

PEOPLE = (
    "WITH RECURSIVE person (request, id) AS (SELECT r.id, c.id FROM requests r\n"
    "JOIN customers c ON c.email = lower(r.email) WHERE status IN ('verified', 'done')\n"
    "UNION SELECT request, iif(c.id = p.id, merged_into, c.id) FROM person p\n"
    "JOIN customers c ON p.id IN (c.id, merged_into) AND merged_into NOT NULL)\n"
)
IN_FORCE = f"coalesce(ends, '9999') >= '{TODAY}'"
DECIDE = (
    f"{PEOPLE}UPDATE requests SET status = iif(id IN (SELECT request FROM person\n"
    f"JOIN holds ON customer_id = person.id WHERE {IN_FORCE}), 'deferred', 'done') WHERE status = 'verified'"
)


def unadorned(trigger: str) -> str:
    """Without the words that SQLite takes for granted."""
    short = re.sub(r"for each row |\( id , source , row_id , was \) ", "", trigger)
    return short.replace("( source , row_id , was ) values (", "values ( null ,")


PUT_BACK = Free(
    ("Tables", "customers", "Triggers", "log_customers"),
    "It may be dropped for the erasure, and put back in other words.",
    lambda now, old, _: unadorned(str(now)) == old,
)


def rows_become(**tables: Callable[[Facts], Facts | None]) -> Claim:
    """Each function gives the cells that a row of the start must have, or None if the row must go."""

    def goal(now: Facts, start: Facts) -> Goal:
        return {
            "Tables": {
                name: {"Rows": {key: fate(row) for key, row in start["Tables"][name]["Rows"].items()}}
                for name, fate in tables.items()
            }
        }

    return Claim(DATABASE, goal)


def log_purged(shop: Shop) -> Claim:
    """Erasing a record makes the trigger log it once more."""

    def is_theirs(row: Facts) -> bool:
        return row.get("source") == "customers" and row.get("row_id") in shop.erased

    def goal(now: Facts, start: Facts) -> Goal:
        before, after = (each["Tables"].get("change_log", {}).get("Rows", {}) for each in (start, now))
        rows: Facts = {key: None if is_theirs(row) else row for key, row in before.items()}
        for key, row in after.items():
            if is_theirs(row) and rows.get(key) is None:
                rows[key] = Fault("nothing", f"a row about customer {row['row_id']}", undone=True)
        return {"Tables": {"change_log": {"Rows": rows}}}

    return Claim(DATABASE, goal)


def build(seed: int) -> Workflow:
    company, shop = company_for(seed), Shop(seed)
    memo, theirs = shop.memo, f"IN ({', '.join(map(str, shop.erased))})"

    def ticket(row: Facts) -> Facts | None:
        if row.get("customer_id") in shop.erased or row["sender"].lower() in shop.addresses:
            return None
        return {"body": shop.redacted.get(row["body"], row["body"])}

    def customer(row: Facts) -> Facts:
        if row["id"] not in shop.erased:
            return row
        return {"name": row["name"] if row["id"] in shop.named else ERASED, "email": None, "phone": None}

    kept = f"SELECT order_id FROM invoices WHERE issued >= '{shop.kept_from}'"
    expired = f"customer_id {theirs} AND id NOT IN ({kept})"
    stages = [
        by_sql(
            rows_become(requests=lambda row: {"status": shop.statuses[row["id"]]}),
            "Follow the merges both ways, and defer a request if any of its records is under a hold.",
            [DECIDE],
            mistake=(IN_FORCE, f"ends >= '{TODAY}'"),
        ).stage(
            "requests",
            "Set each verified request to done or deferred.",
            reading=look_up(memo, f"Invoices are kept from {shop.kept_from}."),
        ),
        by_sql(
            rows_become(
                orders=lambda row: None if row["id"] in shop.expired else row,
                invoices=lambda row: None if row["order_id"] in shop.expired else row,
            ),
            "Delete their orders that have no invoice to be kept, beginning with the invoices.",
            [
                f"DELETE FROM invoices WHERE order_id IN (SELECT id FROM orders WHERE {expired})",
                f"DELETE FROM orders WHERE {expired}",
            ],
            mistake=("issued >=", "issued >"),
        ).stage(
            "orders",
            "Delete the erased people's orders and invoices that need not be kept.",
            reading=[
                Say("List the records of the people who are to be erased."),
                *execute_sql(
                    f"{PEOPLE}SELECT p.id FROM person p JOIN requests r ON r.id = request"
                    " WHERE status = 'done'"
                ),
            ],
            needs=["requests"],
            answers=[str(shop.kept_from)],
        ),
        by_sql(
            rows_become(tickets=ticket),
            "Do the tickets while the addresses are still known. One address can be the end of another.",
            [
                f"DELETE FROM tickets WHERE customer_id {theirs}\n"
                f"OR lower(sender) IN (SELECT email FROM customers WHERE id {theirs})",
                f"UPDATE tickets SET body = replace(body, email, '{ERASED}') FROM customers c\n"
                f"WHERE c.id {theirs} AND instr(body, ' ' || email)",
            ],
            mistake=("' ' || email", "email"),
        ).stage(
            "tickets",
            "Delete the erased people's tickets, and their addresses in others.",
            needs=["requests"],
        ),
        by_sql(
            rows_become(customers=customer),
            "Empty their records, but keep the name where an order remains.",
            [
                "UPDATE customers SET email = NULL, phone = NULL,\n"
                f"name = iif(id IN (SELECT customer_id FROM orders), name, '{ERASED}') WHERE id {theirs}"
            ],
            mistake=("), name,", f"), '{ERASED}',"),
        ).stage("customers", "Erase the people's details in customers.", needs=["orders"]),
        by_sql(
            log_purged(shop),
            "A trigger has just copied those details to the log, so purge that last.",
            [f"DELETE FROM change_log WHERE source = 'customers' AND row_id {theirs}"],
            mistake=("source = 'customers' AND ", ""),
        ).stage("log", "Rid the change log of the erased people's records.", needs=["customers"]),
    ]
    return Workflow(
        company.ticket(REQUEST),
        stages,
        [nothing_else_changed(stages, [PLAIN_INDEX, PUT_BACK])],
        save=WRITE_CHANGES,
        write_inputs=inputs(DATABASE, SCHEMA, shop.rows, memo, company),
    )

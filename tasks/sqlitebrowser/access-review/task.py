"""An access review, in which every finding depends on times that were logged by different clocks."""

from wgym_desktop.apps_setup.sqlitebrowser.claims import PLAIN_INDEX, rows_have
from wgym_desktop.apps_setup.sqlitebrowser.database import inputs
from wgym_desktop.apps_setup.sqlitebrowser.gestures import WRITE_CHANGES, look_up
from wgym_desktop.apps_setup.sqlitebrowser.stages import by_sql
from wgym_desktop.sdk import Workflow, company_for, nothing_else_changed

from .scenario import DATABASE, REVIEW, SCHEMA, Access

REQUEST = """\
The quarterly access review of our payment system is due. Its accounts, roles and sign-in log are in \
access.db, which is open in DB Browser for SQLite, and the rules are in input/standard.pdf, which the \
Documents button on the taskbar shows.

Every row of sign_ins should have its time in UTC under utc, as text in the same form as local_time. Every \
row of review should have its guessed, off_contract and conflict, as integers, with 0 where there is nothing \
to find. The accounts that the rules disable should have the status disabled, in lower case.

Change nothing else, leave no new table, column or view behind, and write the changes to the same file."""

IN_UTC = "datetime(local_time, -minutes_ahead || ' minutes')"
UTC = (
    f"UPDATE sign_ins SET utc = (SELECT {IN_UTC} FROM clocks c\n"
    f"WHERE c.site = sign_ins.site AND from_utc <= {IN_UTC}\nORDER BY from_utc DESC)"
)
LOG = (
    "WITH log AS (SELECT a.id AS account, person_id AS person, utc, outcome = 'success' AS ok\n"
    "FROM sign_ins JOIN accounts a"
    " ON username = replace(replace(lower(login), 'corp\\', ''), '@example.com', ''))\n"
)
GUESSED = (
    f"{LOG}UPDATE review SET guessed = (SELECT count(*) FROM log s WHERE account = account_id AND ok\n"
    "AND (SELECT count(*) FROM log f WHERE f.account = s.account AND NOT f.ok\n"
    "AND f.utc BETWEEN datetime(s.utc, '-{minutes} minutes') AND s.utc) >= {failures})"
)
AT_HOME = "date(utc, minutes_ahead || ' minutes')"
OFF_CONTRACT = (
    f"{LOG}UPDATE review SET off_contract = (SELECT count(*) FROM log JOIN people p ON p.id = person\n"
    "JOIN clocks c ON site = home_site\n"
    "AND from_utc = (SELECT max(from_utc) FROM clocks WHERE site = home_site AND from_utc <= utc)\n"
    "WHERE account = account_id AND ok AND NOT EXISTS (SELECT 1 FROM contracts WHERE person_id = person\n"
    f"AND {AT_HOME} BETWEEN first_day AND coalesce(last_day, '9999')))"
)
HOLDER = "coalesce(-person_id, id)"
CONFLICT = (
    f"WITH RECURSIVE held (holder, role) AS (SELECT {HOLDER}, role"
    " FROM grants JOIN accounts ON id = account_id\n"
    "UNION SELECT holder, included FROM held JOIN role_includes USING (role))\n"
    f"UPDATE review SET conflict = (SELECT count(*) = 2 FROM held JOIN accounts ON holder = {HOLDER}\n"
    "WHERE id = account_id AND role IN ('approve_payments', 'edit_suppliers'))"
)
DISABLE = (
    f"{LOG}UPDATE accounts SET status = 'disabled' WHERE person_id NOT NULL\n"
    "AND (id IN (SELECT account_id FROM review WHERE guessed)\n"
    "OR person_id NOT IN (SELECT person_id FROM contracts"
    f" WHERE coalesce(last_day, '9999') >= '{REVIEW.date()}')\n"
    f"OR id NOT IN (SELECT account FROM log WHERE ok AND utc >= datetime('{REVIEW}', '-{{days}} days')))"
)


def build(seed: int) -> Workflow:
    company, data = company_for(seed), Access(seed)
    memo = data.memo
    stages = [
        by_sql(
            rows_have(DATABASE, sign_ins={key: {"utc": str(each.utc)} for key, each in data.log.items()}),
            "Take off what the site's clock was ahead at that moment.",
            [UTC],
            mistake=(f"<= {IN_UTC}", "<= local_time"),
        ).stage(
            "utc",
            "Fill in each sign-in's time in UTC.",
            reading=look_up(memo, "It defines each finding."),
        ),
        by_sql(
            rows_have(DATABASE, review=data.column("guessed")),
            "Match logins to accounts, and count the failures before each success.",
            [GUESSED.format(minutes=data.minutes, failures=data.failures)],
            mistake=(") >= ", ") > "),
        ).stage("guessed", "Fill in the column guessed of review.", needs=["utc"]),
        by_sql(
            rows_have(DATABASE, review=data.column("off_contract")),
            "Find the date of each sign-in at its person's home site, and look for a contract on that day.",
            [OFF_CONTRACT],
            mistake=(AT_HOME, "date(utc)"),
        ).stage("off-contract", "Fill in the column off_contract of review.", needs=["utc"]),
        by_sql(
            rows_have(DATABASE, review=data.column("conflict")),
            "Follow the included roles to any depth, and pool each person's accounts.",
            [CONFLICT],
            mistake=(HOLDER, "id"),
        ).stage("conflict", "Fill in the column conflict of review."),
        by_sql(
            rows_have(DATABASE, accounts=data.column("status")),
            "Disable people's accounts that were guessed, that belong to leavers, or that lie unused.",
            [DISABLE.format(days=data.idle_days)],
            mistake=("person_id NOT NULL", "1"),
        ).stage(
            "disable",
            "Disable the accounts that the rules call for.",
            needs=["guessed"],
            answers=[f"{data.idle_days} days"],
        ),
    ]
    return Workflow(
        company.ticket(REQUEST),
        stages,
        [nothing_else_changed(stages, [PLAIN_INDEX])],
        save=WRITE_CHANGES,
        write_inputs=inputs(DATABASE, SCHEMA, data.rows, memo, company),
    )

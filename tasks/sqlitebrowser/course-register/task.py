"""One flat table becomes four, whose keys and constraints are judged by what they refuse."""

from collections.abc import Callable

from wgym_desktop.apps_setup.sqlitebrowser.behaviour import Probe, first_failure, view
from wgym_desktop.apps_setup.sqlitebrowser.claims import PLAIN_INDEX, new_rows, under
from wgym_desktop.apps_setup.sqlitebrowser.database import inputs
from wgym_desktop.apps_setup.sqlitebrowser.gestures import WRITE_CHANGES, execute_sql, look_up
from wgym_desktop.apps_setup.sqlitebrowser.stages import by_sql
from wgym_desktop.sdk import (
    ANY,
    Claim,
    Facts,
    Fault,
    Goal,
    Match,
    Workflow,
    company_for,
    like,
    nothing_else_changed,
    only,
    reported_number,
)

from .probes import COLUMNS, FOLLOWS, INCOME, KEYS, PROBES
from .scenario import DATABASE, MEMO, SCHEMA, Register

REQUEST = """\
Our course bookings have always been kept in one flat table, register, in training.db, which is open in DB \
Browser for SQLite. A new booking system needs them normalised, to the design in input/design.pdf, which \
the Documents button on the taskbar shows. The database should gain the tables learners, courses, \
course_topics and bookings, filled from the register and with the design's keys and constraints, and the \
view course_income.

The tables register and topics stay as they are. Leave no other new table or view behind, change nothing \
else, and write the changes to the same file.

When you finish, report the total of all bookings' fees, in dollars and cents."""

ISO = "substr({0}, 7) || '-' || substr({0}, 4, 2) || '-' || substr({0}, 1, 2)"
LATEST, ADDRESS = f"max({ISO.format('entered')})", "lower(trim(r.email))"
# Beside max(), SQLite takes the other columns from the row that has the maximum.
LEARNERS = [
    "CREATE TABLE learners (id INTEGER PRIMARY KEY,\n"
    "email TEXT NOT NULL UNIQUE COLLATE NOCASE, name TEXT NOT NULL)",
    "INSERT INTO learners (email, name) SELECT address, name FROM\n"
    f"(SELECT {ADDRESS} AS address, name, {LATEST}\nFROM register r WHERE email NOT NULL GROUP BY 1)",
]
COURSES = [
    "CREATE TABLE courses (code TEXT NOT NULL PRIMARY KEY, title TEXT NOT NULL)",
    "INSERT INTO courses SELECT course, title FROM\n"
    f"(SELECT course, title, {LATEST} FROM register GROUP BY 1)",
]
LISTS = "instr(';' || replace(r.topics, ' ', '') || ';', ';' || t.name || ';')"
COURSE_TOPICS = [
    "CREATE TABLE course_topics (course_code TEXT NOT NULL REFERENCES courses ON DELETE CASCADE,\n"
    "topic_id INTEGER NOT NULL REFERENCES topics, PRIMARY KEY (course_code, topic_id))",
    f"INSERT INTO course_topics SELECT DISTINCT course, t.id\nFROM register r JOIN topics t ON {LISTS}",
]
BOOKINGS = [
    "CREATE TABLE bookings (learner_id INTEGER NOT NULL REFERENCES learners ON DELETE CASCADE,\n"
    "course_code TEXT NOT NULL REFERENCES courses, held_on TEXT NOT NULL,\n"
    "fee_cents INTEGER NOT NULL CHECK (fee_cents >= 0), PRIMARY KEY (learner_id, course_code, held_on))",
    f"INSERT INTO bookings SELECT id, course, {ISO.format('held')},\n"
    "round(100 * replace(substr(fee, 2), ',', '')) FROM\n"
    f"(SELECT l.id, course, held, fee, {LATEST}\n"
    f"FROM register r JOIN learners l ON l.email = {ADDRESS} GROUP BY 1, 2, 3)",
]
VIEW = [
    "CREATE VIEW course_income AS SELECT code, count(DISTINCT learner_id) AS learners,\n"
    "coalesce(sum(fee_cents), 0) AS fee_cents\n"
    "FROM courses LEFT JOIN bookings ON course_code = code GROUP BY code"
]

_IN_KEY = Match("a part of the primary key", lambda column: "primary key" in column)
_NOT_IN_KEY = Match("no part of the primary key", lambda column: "primary key" not in column)


def integer(value: int) -> Match:
    """A column of the type REAL would hold it as a float."""
    return Match(f"the integer {value}", lambda found: isinstance(found, int) and found == value, show=repr)


def table(name: str, rows: Callable[[Facts], dict[str, Facts]]) -> Claim:
    """`rows` gives the cells of each row from the database's facts."""

    def goal(now: Facts, start: Facts, fault: Fault | None) -> Goal:
        found = under(now, "Tables", name)
        columns = {}
        for at, column in enumerate(COLUMNS[name]):
            rule = _IN_KEY if at < KEYS[name] else _NOT_IN_KEY
            is_right = rule.holds(under(found, "Columns", column) or None)
            columns[like(column)] = ANY if is_right else rule
        return {
            "Tables": {
                like(name): {
                    "kind": "table",
                    "Columns": only(columns),
                    "Constraints": fault if found and fault else ANY,
                    "Indexes": ANY,
                    "Rows": only(new_rows(rows(now))),
                }
            }
        }

    return Claim(DATABASE, goal, using=[first_failure(DATABASE, PROBES[name])])


def build(seed: int) -> Workflow:
    company, data = company_for(seed), Register(seed)
    whole = Match("an integer", lambda found: isinstance(found, int))
    learners = {email: {"id": whole, "email": email, "name": name} for email, name in data.learners.items()}
    courses = {code: {"code": code, "title": title} for code, title in data.courses.items()}
    links = {f"{code}, {topic}": {"course_code": code, "topic_id": topic} for code, topic in data.links}

    def bookings(now: Facts) -> dict[str, Facts]:
        people = under(now, "Tables", "learners", "Rows").values()
        ids = {str(under(row, "email")): under(row, "id") for row in people}
        return {
            f"{email}, {code}, {day}": {
                "learner_id": ids.get(email, f"the id of {email}"),
                "course_code": code,
                "held_on": day,
                "fee_cents": integer(fee),
            }
            for (email, code, day), fee in data.bookings.items()
        }

    income = Probe("each course's learners and fees", INCOME, [*map(data.income, data.courses)])
    total = sum(data.bookings.values()) / 100
    stages = [
        by_sql(
            table("learners", lambda now: learners),
            "Make one learner of each address, with the name from its latest line.",
            LEARNERS,
            mistake=(" COLLATE NOCASE", ""),
        ).stage(
            "learners",
            "Create and fill the table learners.",
            reading=look_up(MEMO, "It gives each table's rows and rules."),
        ),
        by_sql(
            table("courses", lambda now: courses),
            "Make one course of each code. In SQLite a key of text takes NULL unless that is forbidden.",
            COURSES,
            mistake=("NOT NULL PRIMARY", "PRIMARY"),
        ).stage("courses", "Create and fill the table courses."),
        by_sql(
            table("course_topics", lambda now: links),
            "Match whole topics, as one's name can be a part of another's.",
            COURSE_TOPICS,
            mistake=(LISTS, "instr(r.topics, t.name)"),
        ).stage("topics", "Create and fill the table course_topics.", needs=["courses"]),
        by_sql(
            table("bookings", bookings),
            "Keep each booking's latest line, and convert its day and fee.",
            BOOKINGS,
            mistake=(LATEST, "max(entered)"),
        ).stage("bookings", "Create and fill the table bookings.", needs=["learners", "courses"]),
        by_sql(
            view(DATABASE, "course_income", income, FOLLOWS),
            "An outer join keeps the course that nobody booked.",
            VIEW,
            mistake=("LEFT JOIN", "JOIN"),
        ).stage("income", "Create the view course_income.", needs=["bookings"]),
        reported_number(
            "total fees",
            "Report the total of all bookings' fees.",
            total,
            unit="dollars",
            decimals=2,
            within=0.005,
            mistaken=total + max(data.bookings.values()) / 100,
            find_out=execute_sql("SELECT sum(fee_cents) / 100.0 FROM bookings"),
            needs=["bookings"],
        ),
    ]
    return Workflow(
        company.ticket(REQUEST),
        stages,
        [nothing_else_changed(stages, [PLAIN_INDEX])],
        save=WRITE_CHANGES,
        write_inputs=inputs(DATABASE, SCHEMA, data.rows, MEMO, company),
    )

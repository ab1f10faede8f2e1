"""What the new tables must accept and refuse, tried with rows that are not in the register."""

from wgym_desktop.apps_setup.sqlitebrowser.behaviour import Probe

COLUMNS = {
    "learners": {"id": "900001", "email": "'zoe@example.org'", "name": "'Zoe Redfern'"},
    "courses": {"code": "'TR-999'", "title": "'Testing'"},
    "course_topics": {"course_code": "'TR-999'", "topic_id": "1"},
    "bookings": {
        "learner_id": "900001",
        "course_code": "'TR-999'",
        "held_on": "'2025-03-03'",
        "fee_cents": "5",
    },
}
"""Each with a value that it must accept."""
KEYS = {"learners": 1, "courses": 1, "course_topics": 2, "bookings": 3}
"""How many of the first columns are the primary key."""


def insert(table: str, **instead: str) -> str:
    row = COLUMNS[table] | instead
    return f"insert into {table} ({', '.join(row)}) values ({', '.join(row.values())})"


def _required(table: str, after: list[str]) -> list[Probe]:
    """A learner's id is tried apart, since SQLite may rightly pick a number in place of a null."""
    return [
        Probe(f"that a null {column} is refused", insert(table, **{column: "null"}), None, after)
        for column in COLUMNS[table]
        if column != "id"
    ]


_LEARNER, _COURSE, _LINK, _BOOKING = map(insert, COLUMNS)
_PARENTS, _NO_COURSE = [_LEARNER, _COURSE], "delete from courses where code = 'TR-999'"
_NAMESAKE = insert("learners", id="900002", email="'z@example.org'")
_OTHER_COURSE = insert("courses", code="'TR-998'")
_LINKED, _BOOKED = [_COURSE, _LINK], [*_PARENTS, _BOOKING]

PROBES = {
    "learners": [
        Probe("that a namesake is accepted", _NAMESAKE, [], [_LEARNER]),
        Probe("that a repeated id is refused", insert("learners", email="'z@example.org'"), None, [_LEARNER]),
        Probe(
            "that a null id is refused or given a number",
            "select id from learners where id is null",
            [],
            [insert("learners", id="null").replace("insert", "insert or ignore")],
        ),
        *(
            Probe(
                f"that {email} is refused as a repeat",
                insert("learners", id="900002", email=email),
                None,
                [_LEARNER],
            )
            for email in ("'zoe@example.org'", "'Zoe@example.org'")
        ),
        *_required("learners", []),
    ],
    "courses": [
        Probe("that two courses may share a title", _OTHER_COURSE, [], [_COURSE]),
        Probe("that a repeated code is refused", _COURSE, None, [_COURSE]),
        *_required("courses", []),
    ],
    "course_topics": [
        Probe("that an unknown course is refused", _LINK, None),
        Probe("that an unknown topic is refused", insert("course_topics", topic_id="999"), None, [_COURSE]),
        Probe("that a topic in use cannot be deleted", "delete from topics where id = 1", None, _LINKED),
        Probe(
            "that deleting a course deletes its topics",
            "select topic_id from course_topics where course_code = 'TR-999'",
            [],
            [*_LINKED, _NO_COURSE],
        ),
        *_required("course_topics", [_COURSE]),
    ],
    "bookings": [
        Probe("that an unknown learner is refused", _BOOKING, None, [_COURSE]),
        Probe("that an unknown course is refused", _BOOKING, None, [_LEARNER]),
        Probe("that a repeated key is refused", insert("bookings", fee_cents="6"), None, _BOOKED),
        Probe("that a negative fee is refused", insert("bookings", fee_cents="-1"), None, _PARENTS),
        Probe(
            "that a free repeat is accepted",
            insert("bookings", held_on="'2025-03-04'", fee_cents="0"),
            [],
            _BOOKED,
        ),
        Probe(
            "that a classmate is accepted", insert("bookings", learner_id="900002"), [], [*_BOOKED, _NAMESAKE]
        ),
        Probe(
            "that a second course on one day is accepted",
            insert("bookings", course_code="'TR-998'"),
            [],
            [*_BOOKED, _OTHER_COURSE],
        ),
        Probe("that a course with bookings cannot be deleted", _NO_COURSE, None, _BOOKED),
        Probe(
            "that deleting a learner deletes their bookings",
            "select held_on from bookings where course_code = 'TR-999'",
            [],
            [*_BOOKED, "delete from learners where id = 900001"],
        ),
        *_required("bookings", _PARENTS),
    ],
}

INCOME = "select code, learners, fee_cents from course_income"
FOLLOWS = Probe(
    "a view of the new tables alone, which follows an unbooked course and one that a learner books twice",
    f"{INCOME} where code in ('TR-998', 'TR-999')",
    [("TR-998", 0, 0), ("TR-999", 1, 10)],
    ["drop table register", _OTHER_COURSE, *_BOOKED, insert("bookings", held_on="'2025-03-04'")],
)

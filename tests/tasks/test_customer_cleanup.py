"""The checks of sqlitebrowser/customer-cleanup, on databases altered with SQL."""

import dataclasses
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from wgym_desktop.catalog.tasks import load_task
from wgym_desktop.model.results import Conclusive, Result
from wgym_desktop.model.snapshot import Snapshot
from wgym_desktop.model.task import EFFORT, Guard, Stage

TASK = "sqlitebrowser/customer-cleanup"

CREATE_REGIONS = "create table regions (id integer primary key, name text);"
FILL_REGIONS = "insert into regions (name) select distinct region from customers;"
ADD_LINK = "alter table customers add column region_id integer references regions (id);"
SET_LINKS = "update customers set region_id = (select id from regions where name = region);"
DROP_REGION = "alter table customers drop column region;"
FIRST_EMAIL = "update customers set email = '{first_email}' where name = '{first_name}';"
MOVE_ORDERS = "update orders set customer_id = {original} where customer_id = {duplicate};"
DELETE_DUPLICATE = "delete from customers where id = {duplicate};"

SOLUTION = {
    "emails": FIRST_EMAIL + "update customers set email = '{second_email}' where name = '{second_name}';",
    "test-accounts": "delete from customers where email like '%@{test_domain}';",
    "merge": MOVE_ORDERS + DELETE_DUPLICATE,
    "phone": "alter table customers rename column tel to phone;",
    "regions": CREATE_REGIONS,
    "region-links": FILL_REGIONS + ADD_LINK + SET_LINKS + DROP_REGION,
    "unique-email": "create unique index by_email on customers (email);",
}
DEPENDENT = {"merge": "unique-email", "regions": "region-links"}


class Job:
    """One seed's inputs, with the answers looked up in them as an agent would."""

    def __init__(self, folder: Path, seed: int = 0) -> None:
        self.workflow = load_task(TASK, seed).workflow
        self.start, self.now = Snapshot(folder / "start"), Snapshot(folder / "now")
        self.inputs = self.start.folder / "input"
        self.inputs.mkdir(parents=True)
        assert self.workflow.write_inputs
        self.workflow.write_inputs(self.inputs)
        shutil.copytree(self.start.folder, self.now.folder)
        self.database = self.now.folder / "input/sales.db"
        self.facts = self.look_up()

    def look_up(self) -> dict[str, object]:
        memo = (self.inputs / "memo.txt").read_text()
        (first_name, first_email), (second_name, second_email) = re.findall(r"(?m)^ +(.+?) +(\S+@\S+)$", memo)
        (test_domain,) = re.findall(r"address at (\S+)\.", memo)
        (company,) = re.findall(r"(.+) was entered twice", memo)
        with closing(sqlite3.connect(self.database)) as connection:
            (original,), (duplicate,) = connection.execute(
                "select id from customers where name like ? order by since", [f"{company}%"]
            )
            (other,) = connection.execute(
                "select min(customer_id) from orders join customers on customers.id = customer_id"
                " where name not like ? and name not in (?, ?)",
                [f"{company}%", first_name, second_name],
            ).fetchone()
        return {
            "first_name": first_name,
            "first_email": first_email,
            "second_name": second_name,
            "second_email": second_email,
            "test_domain": test_domain,
            "company": company,
            "original": original,
            "duplicate": duplicate,
            "other": other,
        }

    def failures(self, script: str = "") -> dict[str, Result]:
        with closing(sqlite3.connect(self.database)) as connection:
            connection.executescript("pragma synchronous = off;" + script.format(**self.facts))
        return self.grade()

    def statuses(self, script: str = "") -> dict[str, str]:
        return {name: result.status for name, result in self.failures(script).items()}

    def grade(self) -> dict[str, Result]:
        results, now = {}, dataclasses.replace(self.now, read={})  # As in a grading, each file is read once.
        parts: list[Stage | Guard] = [*self.workflow.stages, *self.workflow.guards]
        for part in parts:
            try:
                results[part.name] = part.check(now, self.start)
            except Conclusive as conclusion:
                results[part.name] = conclusion.result
        return {name: result for name, result in results.items() if result.status != "pass"}


@pytest.fixture
def job(tmp_path: Path) -> Job:
    return Job(tmp_path)


def solution(changes: dict[str, str] | None = None) -> str:
    return "".join((SOLUTION | (changes or {})).values())


def instead_of(stage: str, script: str) -> str:
    """The solution with one stage replaced, and without the stage that needs it."""
    return solution({stage: script} | ({DEPENDENT[stage]: ""} if stage in DEPENDENT else {}))


def rebuilt_customers(definition: str) -> str:
    return f"""
        create table rebuilt ({definition});
        insert into rebuilt select id, name, email, phone, since, region_id from customers;
        drop table customers;
        alter table rebuilt rename to customers;
    """


@pytest.mark.parametrize("seed", range(10))
def test_the_memo_and_the_data_lead_to_a_pass(tmp_path: Path, seed: int) -> None:
    assert Job(tmp_path, seed).failures(solution()) == {}


def test_doing_nothing_leaves_every_stage_missing(job: Job) -> None:
    assert job.statuses() == dict.fromkeys(SOLUTION, "missing")


@pytest.mark.parametrize("stage", SOLUTION)
def test_a_stage_passes_with_only_what_it_needs(job: Job, stage: str) -> None:
    (needs,) = (each.needs for each in job.workflow.stages if each.name == stage)
    done = [*needs, stage]
    statuses = job.statuses("".join(SOLUTION[name] for name in done))
    assert statuses == {name: "missing" for name in SOLUTION if name not in done}


def test_the_order_of_the_work_is_free(job: Job) -> None:
    order = ["regions", "region-links", "phone", "merge", "unique-email", "test-accounts", "emails"]
    assert job.failures("".join(SOLUTION[name] for name in order)) == {}


@pytest.mark.parametrize(
    ("stage", "script"),
    [
        ("phone", 'alter table customers rename column tel to "Phone";'),
        (
            "phone",
            "alter table customers add phone varchar(20); update customers set phone = tel;"
            "alter table customers drop tel;",
        ),
        (
            "regions",
            "create table REGIONS (Name text not null unique, ID integer primary key autoincrement);",
        ),
        (
            "region-links",
            "insert into regions select 10 * min(id), region from customers group by region;"
            "alter table customers add REGION_ID references Regions on delete restrict;"
            + SET_LINKS
            + DROP_REGION,
        ),
        (
            "region-links",
            FILL_REGIONS
            + "alter table customers add link numeric references regions (id);"
            + SET_LINKS.replace("region_id", "link")
            + DROP_REGION
            + "alter table customers rename link to region_id;",
        ),
        ("unique-email", "create unique index i on customers (email collate nocase desc);"),
        ("unique-email", "create unique index i on customers (lower(email));"),
        ("unique-email", "create unique index i on customers (email) where email is not null;"),
        ("unique-email", SOLUTION["unique-email"] + "create index j on customers (region_id); analyze;"),
        (
            "unique-email",
            rebuilt_customers(
                "id integer not null, name text not null, email text not null unique, Phone text,"
                " since text not null, Region_Id int not null, primary key (id),"
                " foreign key (region_id) references regions (id)"
            ),
        ),
    ],
)
def test_another_route_passes(job: Job, stage: str, script: str) -> None:
    assert job.failures(solution({stage: script})) == {}


@pytest.mark.parametrize(
    ("stage", "script"),
    [
        ("emails", FIRST_EMAIL),
        (
            "test-accounts",
            "delete from customers where id ="
            " (select min(id) from customers where email like '%@{test_domain}');",
        ),
        ("merge", MOVE_ORDERS),
        ("merge", DELETE_DUPLICATE),
        (
            "merge",
            "update orders set customer_id = {original}"
            " where id = (select min(id) from orders where customer_id = {duplicate});",
        ),
        ("phone", "alter table customers add phone text;"),
        ("phone", "alter table customers add phone text; update customers set phone = tel;"),
        ("regions", "create table regions (id integer primary key);"),
        ("regions", "create table regions (id integer, name text);"),
        ("region-links", "insert into regions (name) select min(region) from customers;"),
        ("region-links", FILL_REGIONS),
        ("region-links", FILL_REGIONS + ADD_LINK),
        ("region-links", FILL_REGIONS + ADD_LINK + SET_LINKS),
        ("region-links", FILL_REGIONS + "alter table customers add region_id int;" + SET_LINKS + DROP_REGION),
        ("unique-email", "create index i on customers (since);"),
    ],
)
def test_partial_work_is_missing(job: Job, stage: str, script: str) -> None:
    statuses = job.statuses(instead_of(stage, script))
    assert statuses == dict.fromkeys([stage, DEPENDENT.get(stage, stage)], "missing")


@pytest.mark.parametrize(
    ("stage", "script", "evidence"),
    [
        ("emails", "update customers set email = 'x@example.com' where name = '{first_name}';", "x@example"),
        ("test-accounts", "delete from customers where email like '%test%';", "name: expected"),
        (
            "merge",
            "delete from orders where customer_id = {duplicate};" + DELETE_DUPLICATE,
            "expected {original}, found nothing",
        ),
        ("merge", MOVE_ORDERS.replace("original", "other") + DELETE_DUPLICATE, "found {other}"),
        (
            "merge",
            "update orders set customer_id = {duplicate} where customer_id = {original};"
            "delete from customers where id = {original};",
            "{original} › id",
        ),
        ("phone", "alter table customers rename column tel to mobile;", "mobile"),
        ("phone", "alter table customers drop tel;", "found nothing"),
        ("phone", "alter table customers add phone text; alter table customers drop tel;", "found nothing"),
        ("regions", "create table regions (id integer primary key, name integer);", 'found "integer"'),
        ("regions", CREATE_REGIONS.replace("key", "key references customers"), "id references customers"),
        ("regions", CREATE_REGIONS.replace("text", "text check (id < 6)"), "check ( id < 6 )"),
        ("regions", "create table regions (id integer primary key, name text, code text);", "code"),
        ("region-links", "insert into regions (name) select region from customers;", "expected nothing"),
        ("region-links", FILL_REGIONS + "insert into regions (name) values ('Atlantis');", "Atlantis"),
        ("region-links", FILL_REGIONS + DROP_REGION, "found nothing"),
        ("region-links", FILL_REGIONS + ADD_LINK + DROP_REGION, "found nothing"),
        (
            "region-links",
            SOLUTION["region-links"]
            + "update customers set region_id = region_id % 5 + 1 where id = {other};",
            "{other} › region_id",
        ),
        ("region-links", SOLUTION["region-links"].replace("integer", "text"), "as an integer"),
        ("region-links", SOLUTION["region-links"].replace("integer", "real"), "as an integer"),
        ("unique-email", "create index i on customers (email);", "create index"),
        ("unique-email", "create unique index i on customers (name);", "( name )"),
        ("unique-email", SOLUTION["unique-email"] + "create unique index i on customers (name);", "( name )"),
        ("unique-email", "create unique index i on customers (email, region_id);", "email , region_id"),
        ("unique-email", "create unique index i on customers (email) where id != {other};", "where"),
    ],
)
def test_a_mistake_is_wrong_and_named(job: Job, stage: str, script: str, evidence: str) -> None:
    result = job.failures(instead_of(stage, script))[stage]
    assert result.status == "wrong"
    assert evidence.format(**job.facts) in result.detail


@pytest.mark.parametrize(
    ("damage", "evidence"),
    [
        ("delete from customers where id = {other}", "customers › Rows › {other}:"),
        ("update customers set email = 'x' where id = {other}", "{other} › email"),
        ("update customers set since = '' where name = '{first_name}'", "since"),
        ("update customers set name = 'X' where id = {original}", "{original} › name"),
        ("insert into customers (id, name, email, since) values (7, '', '', '')", "Rows › 7:"),
        ("update orders set quantity = 0 where customer_id = {original}", "quantity"),
        ("update orders set customer_id = {original}", "customer_id"),
        ("drop table products", "Tables › products:"),
        ("create table backup as select * from customers", "backup"),
        ("create view recent as select * from orders", "recent"),
        ("create unique index i on products (name)", "products › Indexes"),
        ("alter table customers drop since", "since"),
        ("alter table orders add note text", "note"),
        (
            rebuilt_customers(
                "id integer, name text not null, email text not null unique, phone text,"
                " since text not null, region_id references regions"
            ),
            "id › primary key",
        ),
        (
            rebuilt_customers(
                "id integer primary key, name text, email text not null unique, phone text,"
                " since text not null, region_id references regions"
            ),
            "name › not null",
        ),
        (
            "alter table products rename to old;"
            "create table products (id integer primary key, name text not null, price real not null);"
            "insert into products select * from old; drop table old",
            "product_id references",
        ),
    ],
)
def test_side_damage_fails_the_guard_alone(job: Job, damage: str, evidence: str) -> None:
    failures = job.failures(solution() + damage)
    assert {name: result.status for name, result in failures.items()} == {"nothing-else": "wrong"}
    assert evidence.format(**job.facts) in failures["nothing-else"].detail


def test_a_rebuilt_table_may_refer_to_its_parents_key_without_naming_it(job: Job) -> None:
    rebuilt = """
        create table rebuilt (id integer primary key, customer_id integer not null references customers,
        product_id integer not null references products, quantity integer not null, placed text not null);
        insert into rebuilt select * from orders; drop table orders; alter table rebuilt rename to orders"""
    assert job.failures(solution() + rebuilt) == {}


@pytest.mark.parametrize("parent", ["products (id)", "regions (id) on delete cascade"])
def test_another_link_is_not_the_foreign_key(job: Job, parent: str) -> None:
    script = SOLUTION["region-links"].replace("regions (id)", parent)
    assert job.statuses(solution({"region-links": script})) == {
        "region-links": "missing",
        "nothing-else": "wrong",
    }


@pytest.mark.parametrize("content", [None, b"not a database" * 100], ids=["deleted", "corrupt"])
def test_a_lost_database_is_wrong_throughout(job: Job, content: bytes | None) -> None:
    job.database.unlink()
    if content:
        job.database.write_bytes(content)
    statuses = [result.status for result in job.grade().values()]
    assert statuses == ["wrong"] * (len(job.workflow.stages) + len(job.workflow.guards))


def test_inputs_repeat_for_a_seed_and_differ_between_seeds(tmp_path: Path) -> None:
    first, again, other = (Job(tmp_path / str(n), seed) for n, seed in enumerate([3, 3, 4]))
    for name in ("sales.db", "memo.txt"):
        assert (first.inputs / name).read_bytes() == (again.inputs / name).read_bytes()
        assert (first.inputs / name).read_bytes() != (other.inputs / name).read_bytes()


def test_only_the_dates_tell_which_record_to_keep(tmp_path: Path) -> None:
    pairs = [Job(tmp_path / str(seed), seed).facts for seed in range(10)]
    assert {str(facts["original"]) < str(facts["duplicate"]) for facts in pairs} == {True, False}


def test_the_instruction_gives_no_answer_away(job: Job) -> None:
    assert [fact for fact in job.facts.values() if str(fact) in job.workflow.instruction] == []


def test_the_difficulty_matches_the_effort_for_every_seed() -> None:
    assert all(load_task(TASK, seed).oracle_steps in EFFORT["medium"] for seed in range(20))

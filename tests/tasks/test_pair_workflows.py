"""The workflows that span two apps, on their files alone."""

import sqlite3
from contextlib import closing
from random import Random

import pytest

from tests.calc_support import edited, failures, filled, saved
from wgym_desktop.catalog.tasks import defining_folder, load_task
from wgym_desktop.common.folder_imports import run_module
from wgym_desktop.model.company import company_for
from wgym_desktop.model.snapshot import Snapshot

KEYWORDS, PRICES = "sqlitebrowser/complaint-keywords", "sqlitebrowser/supplier-prices"
PAYROLL, FOOTPRINT = "gnucash/weekly-payroll", "calc/product-footprint"
SEED = 7
Corpus = run_module(defining_folder(KEYWORDS) / "scenario.py").Corpus
Purchasing = run_module(defining_folder(PRICES) / "scenario.py").Purchasing


class DesktopWindow:
    """A task's files at the start, and a copy to work on."""

    def __init__(self, task, folder):
        self.workflow = load_task(task, SEED).workflow
        self.start, self.now = Snapshot(folder / "start"), Snapshot(folder / "now")
        for each in (self.start, self.now):
            (each.folder / "input").mkdir(parents=True)
            self.workflow.write_inputs(each.folder / "input")

    def sql(self, script):
        [path] = self.now.folder.glob("input/*.db")
        with closing(sqlite3.connect(path)) as connection:
            connection.executescript(script)

    def failures(self, book=None, answer=None):
        now = saved(self.now.folder, book, answer) if book else self.now
        return failures(self.workflow, now, self.start)


@pytest.mark.parametrize("task", [KEYWORDS, PRICES, PAYROLL, FOOTPRINT])
def test_inputs_repeat_start_undone_and_are_wrong_once_corrupt(task, tmp_path):
    desk = DesktopWindow(task, tmp_path)
    files = sorted(desk.now.folder.glob("input/*"))
    assert all(each.read_bytes() == desk.start.file(f"input/{each.name}").read_bytes() for each in files)
    assert desk.failures() == {stage.name: "missing" for stage in desk.workflow.stages}
    for each in files:
        each.write_bytes(b"neither a workbook nor a database" * 20)
    found = desk.failures()
    assert {found.get(guard.name) for guard in desk.workflow.guards} == {"wrong"}


@pytest.mark.parametrize(("tags", "status"), [("'NOUN'", None), ("'NOUN', 'VERB'", "wrong")])
def test_any_view_of_the_nouns_will_do_but_verbs_spelt_alike_must_stay_out(tmp_path, tags, status):
    desk = DesktopWindow(KEYWORDS, tmp_path)
    desk.sql(f"""
        create view Noun_Counts as select count(nullif(genre, 'complaint')) as Reviews, lemma,
        count(nullif(genre, 'review')) as Complaints from texts, tokens
        where texts.id = text_id and copy_of is null and pos in ({tags})
        group by lemma having Reviews + Complaints >= {Corpus(SEED).threshold} order by 1""")
    assert desk.failures().get("view") == status


@pytest.mark.parametrize(
    ("script", "view", "guard"),
    [
        ("create view nouns as {}; create view noun_counts as select * from nouns", None, None),
        (
            'create view "All nouns" as {}; create view b as select * from [all nouns];'
            "create view noun_counts as select * from B",
            None,
            None,
        ),
        ("create view nouns as {}", "missing", None),
        ("create view noun_count as {0} limit 3; create view noun_counts as {0}", None, "wrong"),
        ("create view noun_counts as {} limit 3", "wrong", None),
        ("create view noun_counts as select lemma from tokens", "wrong", None),
        ("create table noun_counts as {}", "missing", "wrong"),
        ("delete from texts where copy_of; create view noun_counts as {}", None, "wrong"),
    ],
)
def test_the_list_is_a_view_of_the_corpus_as_it_was(tmp_path, script, view, guard):
    desk = DesktopWindow(KEYWORDS, tmp_path)
    query = f"""
        select lemma, total(genre = 'complaint') complaints, total(genre = 'review') reviews
        from tokens join texts on texts.id = text_id where pos = 'NOUN' and copy_of is null
        group by lemma having count(*) >= {Corpus(SEED).threshold}"""
    desk.sql(script.format(query))
    found = desk.failures()
    assert (found.get("view"), found.get("nothing-else")) == (view, guard)


def test_rows_that_were_brought_in_are_unsorted_in_any_order_but_backwards(tmp_path):
    desk, corpus = DesktopWindow(KEYWORDS, tmp_path), Corpus(SEED)
    book = corpus.book(listed=True)
    rising = sorted(book["Keywords"].rows, key=lambda row: corpus.log_ratios[row["Lemma"]])
    orders = [rising[::-1], rising[1:] + rising[:1], rising]
    found = [desk.failures(edited(book, "Keywords", rows=rows)).get("ranking") for rows in orders]
    assert found == [None, "missing", "wrong"]


@pytest.mark.parametrize(
    ("damage", "failed"),
    [
        ("", {}),
        (
            "insert into cost_history select null, id, cost, '2025-04-01' from parts limit 1",
            {"costs": "wrong"},
        ),
        ("update parts set cost = 1 where terms = 'contract'", {"costs": "wrong"}),
        ("update supplier_prices set sku = lower(sku)", {"import": "wrong"}),
        ("create table leftover (x)", {"nothing-else": "wrong"}),
        ("alter table supplier_prices add Line default 'L-01'; create index i on parts (supplier)", {}),
        ("insert into supplier_prices select * from supplier_prices limit 1", {"import": "wrong"}),
        ("update cost_history set cost = 1 where id = 1", {"costs": "wrong"}),
        ("update parts set status = 'discontinued'", {"discontinued": "wrong"}),
        ("update parts set terms = 'list'", {"nothing-else": "wrong"}),
    ],
)
def test_prices_may_be_typed_in_and_stored_as_text_but_nothing_else_may_change(tmp_path, damage, failed):
    desk, data = DesktopWindow(PRICES, tmp_path), Purchasing(SEED)
    current = {line: offer for line, offer in data.offers.items() if line not in data.superseded}
    rows = [
        row | {"SKU": offer.sku, "Cost": offer.cost}
        for row in data.book["Prices"].rows
        if (offer := current.get(row["Line"]))
    ]
    values = ", ".join(f"('{offer.cost:.2f}', '{offer.sku}')" for offer in current.values())
    offered = "(select cast(cost as real) from supplier_prices where sku = parts.sku)"
    theirs = f"supplier = '{data.supplier}'"
    desk.sql(f"""
        begin; create table supplier_prices (cost text, sku text);
        insert into supplier_prices values {values};
        insert into cost_history select 100 - id, id, cost, '{data.day}' from parts
        where {theirs} and terms = 'list' and cost != {offered};
        update parts set cost = {offered} where id in (select 100 - id from cost_history);
        update parts set status = 'discontinued' where {theirs} and {offered} is null; {damage}; commit""")
    assert desk.failures(edited(data.book, "Prices", rows=rows)) == failed


def test_a_payroll_may_have_totals_and_blanks_for_zeros_but_may_not_be_a_cent_out(tmp_path):
    scenario = run_module(defining_folder(PAYROLL) / "scenario.py")
    desk, run = DesktopWindow(PAYROLL, tmp_path), scenario.PayRun(company_for(SEED), Random(SEED))
    headings = ("Gross", "Pension", "Income tax", "Net", "Employer tax")
    columns = {each: {name: pay or None for name, pay in run.column(each).items()} for each in headings}
    assert None in columns["Income tax"].values()
    book = filled(run.book, "Week", columns)
    total = {"Employee": "Total", "Gross": float(run.total("Gross"))}
    book = edited(book, "Week", rows=[*book["Week"].rows, total])
    unbooked = {"pay-entry": "missing", "tax-entry": "missing"}
    assert desk.failures(book) == unbooked
    miscounted = filled(book, "Week", {"Gross": {"Total": 1}})
    assert desk.failures(miscounted) == unbooked | {"nothing-else": "wrong"}
    name, net = next(iter(columns["Net"].items()))
    assert desk.failures(filled(book, "Week", {"Net": {name: net + 0.01}})) == unbooked | {
        "deductions": "wrong"
    }


@pytest.mark.parametrize(("error", "failed"), [(0.01, {}), (0.05, {"declaration": "wrong"})])
def test_a_footprint_may_be_rounded_within_the_stated_tolerance(tmp_path, error, failed):
    scenario = run_module(defining_folder(FOOTPRINT) / "scenario.py")
    desk, study = DesktopWindow(FOOTPRINT, tmp_path), scenario.Assessment(SEED)
    factors = {material: round(factor, 3) for material, factor in study.factors.items()}
    book = filled(study.book, "Materials", {"Factor": factors, "Footprint": study.footprints})
    book = filled(book, "Parts", {"Supply": study.modules["A1"], "Transport": study.modules["A2"]})
    for module, amounts in reversed(study.modules.items()):
        total = sum(amounts.values()) + error
        desk.sql(f"insert into declarations values (null, '{study.product}', '{module}', {total})")
    assert desk.failures(book, f"It is {max(study.footprints, key=study.footprints.get).lower()}.") == failed

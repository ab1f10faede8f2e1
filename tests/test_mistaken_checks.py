"""A check that no work could pass is refused on loading, and one that reads what is yet to be made is not."""

import io
import json
import os
import zipfile

import pytest
from PIL import Image

from tests.check_support import Desk, database, workbook
from tests.support import wgym
from wgym_desktop.catalog.tasks import load_task
from wgym_desktop.model.errors import InputError

SHOP = "create table item (name, price); insert into item values ('Bolt', 10);"
ROWS = [["Part", "Unit price"], ["Bolt", 10]]
RAISE = "Set the price of Bolt to 12, and leave the prices of other items. Write output/report.csv."


def spreadsheet():
    cells = "".join(f"<table:table-cell><text:p>{each}</text:p></table:table-cell>" for each in ROWS[0])
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as package:
        package.writestr("content.xml", f'<table:table table:name="Stock" table:style-name="t">{cells}')
    return saved.getvalue()


INPUTS = {
    "input/shop.db": database(SHOP),
    "input/parts.csv": "Part;Unit price\nBolt;10\n",
    "input/parts.xlsx": workbook(Sheet1=[["Notes"]], Stock=ROWS),
    "input/parts.ods": spreadsheet(),
    "input/stock.json": '{"articles": [{"name": "Bolt", "price": 10}]}',
    "input/ticket.txt": "The flag is called priced.",
}


def task_in(folder, check, instruction=RAISE, files=INPUTS):
    text = f"title = 'T'\napp = 'sqlitebrowser'\ninstruction = {json.dumps(instruction)}\n"
    return Desk(folder, files | {"task.toml": f"{text}[[stage]]\nname = 'a'\ncheck = {{ {check} }}"})


def sql(query, file="input/shop.db"):
    return f"type = 'sqlite', file = '{file}', query = {json.dumps(query)}, rows = [[12]]"


def table(suffix, heading="Unit price", sheet=None):
    rows = f"rows = [{{ Part = 'Bolt', '{heading}' = 12 }}]"
    return f"type = 'table', file = 'input/parts.{suffix}', {rows}" + f", sheet = '{sheet}'" * bool(sheet)


@pytest.mark.parametrize(
    ("check", "meant"),
    [
        (sql("select prise from item"), "price"),
        (sql("select prices from item"), "price"),
        (sql('select i."pirce" from item i'), "price"),
        (sql('select price from item where name = "Bolt" and nmae is not null'), "name"),
        (sql("select price from items"), "item"),
        (sql("select price from item", "input/shpo.db"), "input/shop.db"),
        (sql("select price from item", "input/Shop.db"), "input/shop.db"),
        (sql("select price from item", "inputs/shop.db"), "input/shop.db"),
        ("type = 'file', file = 'output/reprot.csv', exists = true", "output/report.csv"),
        ("type = 'file', file = 'input/tiket.txt', exists = false", "input/ticket.txt"),
        (table("csv", "Unit prise"), "Unit price"),
        (table("xlsx", "Unit_price", "Stock"), "Unit price"),
        (table("xlsx", sheet="Stok"), "Stock"),
        (table("ods", sheet="Stocks"), "Stock"),
        (table("ods", "Unit pric"), "Unit price"),
        ("type = 'json', file = 'input/stock.json', query = 'articles[0].prce', equals = 12", "price"),
    ],
)
def test_a_misspelt_name_in_a_stage_is_refused(tmp_path, check, meant):
    with pytest.raises(InputError, match=rf"stage\[1\]\.check\..*did you mean '{meant}'"):
        load_task(str(task_in(tmp_path, check).start.folder))


def test_a_column_that_nothing_tells_of_is_refused_before_there_is_a_run(tmp_path):
    desk = task_in(tmp_path, sql("select cost from item"), files={"input/shop.db": database(SHOP)})
    said = wgym("run", desk.start.folder, "--agent", "noop", "--out", tmp_path / "run", status=2).stderr
    assert "has no column 'cost' at the start" in said
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    ("instruction", "query", "work"),
    [
        ("Add a column prize, with 12.", "select prize from item", "alter table item add prize default 12"),
        ("Neue Spalte: prize = 12.", "select prize from item", "alter table item add prize default 12"),
        ("Do as the ticket says.", "select priced from item", "alter table item add priced default 12"),
        ("Create a table items.", "select * from items", "create table items as select 12"),
        ("Keep a net price.", "select net_price from item", "alter table item add net_price default 12"),
        (
            "Spell it as the French do.",
            "select prise + 2 from item",
            "alter table item rename price to prise",
        ),
    ],
)
def test_a_task_may_create_what_its_check_reads(tmp_path, instruction, query, work):
    desk = task_in(tmp_path, sql(query), instruction)
    [stage] = load_task(str(desk.start.folder)).workflow.stages
    done = desk.state({"input/shop.db": database(SHOP + work)})
    assert [stage.check(now, desk.start).status for now in (desk.start, done)] == ["missing", "pass"]


@pytest.mark.parametrize(
    ("instruction", "check"),
    [
        ("Put it on a second sheet.", table("xlsx", "Parts", "Sheet2")),
        ("Fill in a column Unit prize.", table("csv", "Unit prize")),
        ("Save it with tabs.", table("tsv")),
        ("Save it as shops.db.", sql("select price from item", "input/shops.db")),
        ("Save it under a new name, shops.", sql("select price from item", "input/shops.db")),
        (RAISE, table("csv", "unit  PRICE")),
    ],
)
def test_a_new_sheet_heading_or_file_loads(tmp_path, instruction, check):
    assert load_task(str(task_in(tmp_path, check, instruction).start.folder)).workflow.stages


def test_an_input_that_is_too_large_to_grade_is_refused_unless_the_job_is_to_shrink_it(tmp_path):
    def loaded(name, check, size=None, content=b""):
        folder = task_in(
            tmp_path / str(next(count)), f"file = 'input/{name}', {check}", files={}
        ).start.folder
        (folder / "input").mkdir()
        (folder / "input" / name).write_bytes(content)
        os.truncate(folder / "input" / name, size or len(content))
        return load_task(str(folder))

    count, over = iter(range(99)), 2**20 + 1
    Image.new("1", (9000, 8000)).save(picture := io.BytesIO(), "PNG")
    for arguments, limit in [
        (("a.db", "type = 'sqlite', query = 'select 1', rows = [[1]]", 512 * over), "512 MB"),
        (("a.txt", "type = 'text', contains = 'x'", 64 * over), "64 MB"),
        (("a.json", "type = 'json', query = 'a', equals = 1", 64 * over), "64 MB"),
        (("a.svg", "type = 'xml', equals = 1", 64 * over), "64 MB"),
        (("a.xlsx", "type = 'table', cells = { A1 = 1 }", 256 * over), "256 MB"),
        (("a.csv", "type = 'table', cells = { A1 = 1 }", None, b"1\n" * over), "1,048,576 lines"),
        (("a.png", "type = 'image', colour = 'red'", None, picture.getvalue()), "64,000,000 pixels"),
    ]:
        with pytest.raises(InputError, match=f"too large to grade.*{limit}"):
            loaded(*arguments)
    assert loaded("a.db", "type = 'file', exists = false", 512 * over)
    assert loaded("a.txt", "type = 'text', equals = 'x'", 64 * over)

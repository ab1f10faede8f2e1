"""A check that no work could pass is refused on loading, and one that reads what is yet to be made is not."""

import io
import json
import os

import pytest
from PIL import Image

from tests.check_support import DesktopWindow, database
from tests.support import wgym
from wgym_desktop.catalog.tasks import load_task
from wgym_desktop.model.errors import InputError

SHOP = "create table item (name, price, colour, UnitPrice); insert into item values ('Bolt', 10, 12, 1);"
RAISE = "Set the price of Bolt to 12, and leave the prices of other items."
INPUTS = {"input/shop.db": database(SHOP)}


def task_in(folder, check, instruction=RAISE, files=INPUTS):
    text = f"title = 'T'\napp = 'sqlitebrowser'\ninstruction = {json.dumps(instruction)}\n"
    return DesktopWindow(folder, files | {"task.toml": f"{text}[[stage]]\nname = 'a'\ncheck = {{ {check} }}"})


def sql(query, file="input/shop.db"):
    return f"type = 'sqlite', file = '{file}', query = {json.dumps(query)}, rows = [[12]]"


def heading(name):
    return f"type = 'table', file = 'input/dept_A.csv', rows = [{{ Part = 'Bolt', {name} = 12 }}]"


@pytest.mark.parametrize("column", ["prise", 'i."pirce"', "prce", "pricee"])
def test_a_misspelt_column_is_refused(tmp_path, column):
    with pytest.raises(InputError, match=r"stage\[1\]\.check\.query.*did you mean 'price'"):
        load_task(str(task_in(tmp_path, sql(f"select {column} from item i")).start.folder))


def test_so_is_one_that_the_instruction_never_speaks_of(tmp_path):
    with pytest.raises(InputError, match="no column 'nmae' at the start; did you mean 'name'"):
        load_task(str(task_in(tmp_path, sql("select price from item where nmae = 'Bolt'")).start.folder))


def test_it_is_refused_before_there_is_a_run(tmp_path):
    desk = task_in(tmp_path, sql("select prise from item"))
    said = wgym("run", desk.start.folder, "--agent", "noop", "--out", tmp_path / "run", status=2).stderr
    assert "has no column 'prise' at the start" in said
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    ("instruction", "query"),
    [
        (RAISE + " Then put 12 in prise.", "select prise from item"),
        ("Neben price kommt prize = 12.", "select prize from item"),
        ("Change the column UnitPrice to unit_price.", "select unit_price from item"),
        ("Put UnitPrice in snake case.", "select unit_price from item"),
        ("Change price to prices.", "select prices from item"),
        ("Make price a plural.", "select prices from item"),
        ("Our tables should have plural names. Change item accordingly.", "select 12 from items"),
        ("Benenne die Tabelle item in items um.", "select 12 from items"),
        ("Schreibe colour amerikanisch.", "select color from item"),
        ("Spell colour as Americans do, and make it 13.", "select color - 1 from item"),
        ("Translate the names of item into French.", "select prix from item"),
        ("Let the id of item use AUTOINCREMENT.", "select seq from sqlite_sequence"),
        ("Set up full-text search, in a table called search.", "select 12 from search_content"),
        ("Back up item under the same name with _bak at the end.", "select 12 from item_bak"),
    ],
)
def test_a_task_may_create_what_its_query_reads(tmp_path, instruction, query):
    desk = task_in(tmp_path, sql(query), instruction)
    [stage] = load_task(str(desk.start.folder)).workflow.stages
    assert stage.check(desk.start, desk.start).status == "missing"


@pytest.mark.parametrize(
    ("instruction", "check"),
    [
        ("Set the price as the other file says.", sql("select priced from item")),
        ("Change the heading Cost to Costs.", heading("Costs")),
        ("Change 'Unit price' to 'Unit_price'.", heading("Unit_price")),
        ("Correct the mistakes in the headings.", heading("Price")),
        ("Use American English in the headings.", heading("Color")),
        ("Save a copy as shop_.db.", sql("select 12", "input/shop_.db")),
        ("Save a copy with B in place of A.", "type = 'file', file = 'input/dept_B.csv', exists = true"),
    ],
)
def test_a_new_heading_or_file_loads(tmp_path, instruction, check):
    files = INPUTS | {"input/dept_A.csv": "Part,Cost,Prise,Colour,Unit price\nBolt,1,2,red,3\n"}
    assert load_task(str(task_in(tmp_path, check, instruction, files).start.folder)).workflow.stages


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

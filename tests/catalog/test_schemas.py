"""The JSON Schemas that editors read."""

import json

import pytest
import tomli
from jsonschema import Draft202012Validator

from tests.support import REPOSITORY
from wgym_desktop.catalog.schemas import schema


@pytest.mark.parametrize("kind", ["task", "app"])
def test_the_published_schema_is_current_described_and_admits_every_file_here(kind):
    published = json.loads((REPOSITORY / f"schemas/{kind}.schema.json").read_text())
    assert published == schema(kind), f"run: wgym schema {kind} > schemas/{kind}.schema.json"
    Draft202012Validator.check_schema(published)
    for table in (published, *published.get("$defs", {}).values()):
        assert [name for name, field in table["properties"].items() if "description" not in field] in (
            [],
            ["type"],
        )
    folders = ("tasks", "apps_setup", "examples", "tests")
    paths = [path for folder in folders for path in (REPOSITORY / folder).rglob(f"{kind}.toml")]
    assert len(paths) > 7
    for path in paths:
        # An editor gives a date as text.
        Draft202012Validator(published).validate(
            json.loads(json.dumps(tomli.loads(path.read_text()), default=str))
        )


@pytest.mark.parametrize(
    ("check", "valid"),
    [
        ({"type": "table", "file": "a.csv", "rows": [{"Part": "Bolt"}], "within": "1%"}, True),
        (
            [{"type": "blender", "file": "a", "equals": [1]}, {"type": "text", "file": "a", "lacks": "b"}],
            True,
        ),
        ({"type": "table", "file": "a.csv", "query": "a"}, False),
        ({"type": "csv", "file": "a.csv"}, False),
    ],
)
def test_it_knows_each_type_of_check(check, valid):
    task = {"title": "T", "app": "calc", "stage": [{"name": "a", "check": check}]}
    assert Draft202012Validator(schema("task")).is_valid(task) == valid

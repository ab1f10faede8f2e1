"""The labels of QGIS's map, with their expressions worked out by the real app."""

from xml.sax.saxutils import quoteattr

import pytest

from tests.tasks.test_qgis_checks import PROJECT, audit  # noqa: F401


@pytest.fixture
def desk(request):
    return request.getfixturevalue("audit")


@pytest.mark.parametrize(
    ("expression", "status"),
    [
        ("upper(name) || ' ward'", "pass"),
        ("\"name\" + ' (' || round(rate, 2) || ')'", "pass"),
        ("ward_no", "wrong"),
        ("'name'", "wrong"),
        ("name + rate", "wrong"),
        ("name || missing", "wrong"),
        ("left(name, 3)", "wrong"),
        ("if(rate > 1, name, NULL)", "wrong"),
    ],
)
def test_a_label_names_its_ward(desk, expression, status):
    desk.edit(PROJECT, 'fieldName="name"', f"fieldName={quoteattr(expression)}", within="rates")
    assert desk.status("map") == status


@pytest.mark.parametrize(
    ("name", "expression", "status"),
    [
        ("Color", "if(rate = maximum(rate), 'black', '#000040')", "pass"),
        ("Color", "color_rgb(255, 255, 255)", "wrong"),
        ("Show", "rate > 0", "pass"),
        ("Show", "rate > 1", "wrong"),
        ("Size", "rate", "wrong"),
    ],
)
def test_an_override_counts(desk, name, expression, status):
    options = f'<Option name="active" value="true"/><Option name="expression" value={quoteattr(expression)}/>'
    override = (
        f'<Option name="properties" type="Map"><Option name="{name}" type="Map">{options}</Option></Option>'
    )
    desk.edit(PROJECT, '(<rendering .*?)<Option name="properties"/>', rf"\1{override}", within="rates")
    assert desk.status("map") == status


@pytest.mark.parametrize(("other", "status"), [("ELSE", "pass"), ("rate = 0", "wrong")])
def test_rules_may_share_the_wards_between_them(desk, other, status):
    rules = rf'<labeling><rules><rule filter="rate > 1">\1</rule><rule filter="{other}">\1</rule>'
    desk.edit(PROJECT, '<labeling type="simple">(.*?)</labeling>', f"{rules}</rules></labeling>", "rates")
    assert desk.status("map") == status

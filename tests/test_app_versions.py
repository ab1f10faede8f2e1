"""Which version of an app is installed, and what is said of one that was not validated."""

import pytest

from wgym_desktop.catalog.apps import app_ids, load_app
from wgym_desktop.model.errors import InputError

OLD_CALC = "LibreOffice Calc is version 25.2.3, and its tasks were validated on 26.8"


def test_every_built_in_app_names_its_versions():
    assert [name for name in app_ids() if not load_app(name).spec.versions] == []


@pytest.mark.parametrize(
    ("app", "versions", "said"),
    [
        ("calc", {"libreoffice-calc": "4:26.8.3.1-0+deb13u1", "python3-uno": "1"}, None),
        ("calc", {"libreoffice-calc": "4:25.2.3-2+deb13u6"}, OLD_CALC),
        ("calc", {}, None),
        ("pymol", {"pymol": "3.1+dfsg-1"}, None),
        ("pymol", {"pymol": "3.10.0-1"}, "PyMOL is version 3.10.0, and its tasks were validated on 3.1"),
        ("gnucash+calc", {"gnucash": "1:5.10-0.1+b1", "libreoffice-calc": "4:25.2.3-2"}, OLD_CALC),
        (
            "calc+gnucash",
            {"gnucash": "1:5.1-1", "libreoffice-calc": "4:25.2.3-2"},
            f"{OLD_CALC}. GnuCash is version 5.1, and its tasks were validated on 5.10",
        ),
    ],
)
def test_a_version_that_was_not_validated_is_put_in_words(app, versions, said):
    assert load_app(app).unvalidated(versions) == said


def test_versions_need_a_package(tmp_path):
    (tmp_path / "app.toml").write_text("title = 'x'\ncommand = ['x']\nversions = ['1']")
    with pytest.raises(InputError, match="first of `packages`"):
        load_app(str(tmp_path))

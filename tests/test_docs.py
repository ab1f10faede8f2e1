"""The manual's links lead somewhere, and its commands and options exist."""

import re
import shlex

import pytest

from tests.support import REPOSITORY
from wgym_desktop.cli import wgym

PAGES = [REPOSITORY / "README.md", *sorted(REPOSITORY.glob("docs/*.md"))]
FENCED = re.compile(r"(?ms)^```(\w*)\n(.*?)^```")


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", FENCED.sub("", page.read_text()))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", FENCED.sub("", page.read_text())):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"


def test_the_readme_lists_every_page():
    listed = set(re.findall(r"docs/[\w-]+\.md", PAGES[0].read_text()))
    assert listed == {f"docs/{page.name}" for page in PAGES[1:]}


def test_every_command_that_is_shown_has_its_options():
    scripts = [code for page in PAGES for kind, code in FENCED.findall(page.read_text()) if kind == "sh"]
    lines = [shlex.split(line, comments=True) for line in "".join(scripts).replace("\\\n", " ").splitlines()]
    calls = [words[1:] for words in lines if words[:1] == ["wgym"] and words[1:]]
    assert len(calls) > 40
    for name, *words in calls:
        known = {flag for parameter in wgym.commands[name].params for flag in parameter.opts}
        assert {word for word in words if re.fullmatch(r"--[\w-]+", word)} <= known, (name, words)

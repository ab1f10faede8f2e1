"""An INI file as facts, such as `billing › connections`."""

import configparser

from wgym_desktop.sdk import Conclusive, Facts, Snapshot, wrong

NOISE = {"spacing and order": "The program that reads the file ignores them."}


def read(snapshot: Snapshot, file: str) -> Facts:
    parser = configparser.ConfigParser(interpolation=None, default_section="")
    try:
        text = snapshot.file(file).read_text("utf-8")
        parser.read_string(text, file)
    except (configparser.Error, UnicodeDecodeError) as error:
        raise Conclusive(wrong(file, expected="an INI file", found=error)) from None
    facts: Facts = {name: dict(parser[name]) for name in parser.sections()}
    if comments := [line for line in map(str.strip, text.splitlines()) if line.startswith(("#", ";"))]:
        facts["[comments]"] = sorted(comments)
    return facts

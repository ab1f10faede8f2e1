"""The changes that an XPath query is about: what it selects, now or at the start, and what it selects by."""

import re
from collections.abc import Iterator

from wgym_desktop.checkers.xml_file import read_xml, selected
from wgym_desktop.checkers.xml_file.reader import TEXT, paths_in
from wgym_desktop.sdk import FactPath, Snapshot


def claimed(query: str, now: Snapshot, start: Snapshot, file: str) -> Iterator[FactPath]:
    root, old_root = read_xml(now, file), read_xml(start, file)
    new, old = paths_in(root, old_root), paths_in(old_root)
    lasting, words = set(new.values()) & set(old.values()), set(re.findall(r"@?[\w.-]+", query))
    for top, paths in ((root, new), (old_root, old)):
        if (nodes := selected(top, query)) is None:
            yield ()
        for element, attribute in nodes or ():
            yield (*paths[element], f"@{attribute}" if attribute else TEXT)
            if not attribute:
                yield from ((*paths[each], TEXT) for each in element.iterdescendants())
            for each in (element, *element.iterancestors()):
                if (path := paths[each]) not in lasting:
                    yield path
                yield from ((*path, word) if word[0] == "@" else (*path, word, TEXT) for word in words)

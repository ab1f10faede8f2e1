"""The house rules as goals. Things are found by their place, since a caption may be typed afresh."""

from collections.abc import Iterator
from itertools import takewhile

from wgym_desktop.apps_setup.office import parts, readable
from wgym_desktop.apps_setup.writer.claims import TYPED, is_blank
from wgym_desktop.sdk import ANY, FactPath, Facts, Fault, Free, Goal, faultless, leaves, like, one_of

from .scenario import FRONT, MAIN, Thesis

_NO_FONT = dict.fromkeys(("size", "bold", "italic", "colour", "typeface"))
_OF_AN_ENTRY = readable(8, 40) | {"struck out": False}


def _is_in_contents(path: FactPath, now: Facts, before: Facts) -> bool:
    return any("headings" in each.get("Body", {}).get(path[1], ()) for each in (now, before))


OF_CONTENTS = Free(
    ("Body", "*", "*"), "Its stage judges its entries, and any readable look will do.", where=_is_in_contents
)


def headings(thesis: Thesis) -> Goal:
    def heading(level: int) -> Facts:
        return {"style": f"Heading {level}", "heading level": str(level), "numbering": None} | _NO_FONT

    return {"Body": {text: heading(level) for text, level in thesis.levels.items()}}


def captions(thesis: Thesis, now: Facts, start: Facts) -> Goal:
    """Each caption, and the sentence that refers to it."""
    body, goal = now.get("Body", {}), Facts()
    old, new = parts(start["Body"]), [name for name in parts(body) if not is_blank(body[name])]
    tables = [name for name in old if name.startswith("table")]
    for number, (table, caption) in enumerate(zip(tables, thesis.captions, strict=True), 1):
        sentence, typed = old[old.index(table) - 2 : old.index(table)]
        above = new[new.index(table) - 1] if table in new else typed
        above = typed if above == sentence else above
        text = f"Table {number}: {caption.title}"
        goal[typed] = None
        goal[above] = TYPED | {
            "text": like(text),
            "style": one_of("Table", "Caption"),
            "fields": ["count of Table"],
        }
        targets = (like(f"{form} of {text}") for form in ("category-and-value", "value", "text"))
        goal[sentence] = {
            "text": like(caption.sentence.format(f"Table {number}")),
            "fields": [one_of(*targets)],
        }
    # Writer adds these styles on their first use, so the closed world would take any definition.
    plain = _NO_FONT | dict.fromkeys(("hidden", "struck out", "underlined", "background"))
    caption_style = plain | {"size": one_of(None, 10), "italic": one_of(None, True)}
    return {"Body": goal, "Styles": {"Table": plain, "Caption": caption_style}}


def pages(thesis: Thesis, now: Facts, start: Facts) -> Goal:
    body, first = now.get("Body", {}), next(iter(thesis.levels))
    above = reversed([*takewhile(first.__ne__, parts(body))])
    # A manual break may be left on an empty line above the chapter's title.
    holders = [first, *takewhile(lambda name: is_blank(body[name]), above)]
    holder = next((name for name in holders if "master" in body.get(name, ())), first)
    opening: Facts = {"master": MAIN, "page number": "1", "break before": ANY, "other formatting": ANY}
    if holder != first:
        opening |= dict.fromkeys(("text", "style", "heading level", "bold", "size"), ANY)
    roman = {"numbering": "i", "other formatting": ANY}
    if "fields" in now.get("Masters", {}).get(FRONT, {}).get("footer", ()):
        roman |= {"numbering": ANY, "footer": {"fields": ["page-number as i"]}}
    return {"Body": {holder: opening}, "Masters": {FRONT: roman}}


def contents(thesis: Thesis, now: Facts, start: Facts) -> Goal:
    body = now.get("Body", {})
    order = [name for name in parts(body) if not is_blank(body[name])]
    name = next((name for name in order if "headings" in body[name]), None)
    if name is None:
        return {"Body": {"table-of-content": Fault("a generated table of contents", "none", undone=True)}}
    listed = [text for text, level in thesis.levels.items() if level <= thesis.depth]

    def faults(table: Facts) -> Iterator[str]:
        if order[order.index(name) - 1] != "Contents":
            yield "a table that does not follow the heading Contents"
        entries = [
            text for each in parts(table) if each != "index-title" and (text := table[each].get("text"))
        ]
        if [each.rpartition("\t")[0] for each in entries] != listed:
            yield f"the entries {'; '.join(entries)}"
        for entry in (each for each in entries if each not in table["headings"]):
            yield f"an entry with another page than its heading's: {entry}"
        if not all(one_of(_OF_AN_ENTRY.get(path[-1], ANY)).holds(each) for path, each in leaves(table)):
            yield "entries that cannot be read"

    others = {each: None for each in order if "headings" in body[each]}
    return {"Body": others | {name: faultless(f"{len(listed)} entries, each with its page", faults)}}

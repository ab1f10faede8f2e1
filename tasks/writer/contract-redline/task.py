"""Changes are settled by who had authority. In the infeasible variant, a deputy's days are unknown."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from wgym_desktop.apps_setup.memo import Memo
from wgym_desktop.apps_setup.office import Steps, parts
from wgym_desktop.apps_setup.writer import gestures
from wgym_desktop.apps_setup.writer.claims import HARMLESS, TYPED, is_blank
from wgym_desktop.checkers.keyed import ORDER
from wgym_desktop.sdk import (
    ANY,
    LACKING,
    Claim,
    Click,
    Facts,
    Fault,
    Goal,
    Match,
    Obstacle,
    Say,
    Snapshot,
    Work,
    Workflow,
    company_for,
    leaves,
    like,
    nothing_else_changed,
    only,
    press,
    read_facts,
    write,
)

from .scenario import COPY, FILE, PARTS, Clause, Redline

STATUS = "Agreed for signature"
REQUEST = f"""\
Our supply agreement, {FILE}, is open in Writer and is ready to be signed once its tracked changes are \
settled. Accept or reject each one by the rules in input/authority.pdf, which the Documents button on the \
taskbar shows. The header should then read "{STATUS}", no tracked change should be left, and changes should \
no longer be recorded. Save it in place with all its comments, which are our record of who agreed to what.

The supplier needs a clean copy, {COPY}: the same finished document, with no comments and no tracked \
changes. Change nothing else in either file."""

_FIRST_ROW, _ACCEPT, _REJECT, _CLOSE = (
    Click(x=x, y=y) for x, y in ((640, 368), (555, 615), (665, 615), (902, 668))
)


def paragraph_of(clause: Clause, start: Facts) -> str:
    return next(name for name in parts(start["Body"]) if name.startswith(clause.opening))


def decided(clauses: Sequence[Clause]) -> Claim:
    def goal(now: Facts, start: Facts) -> Goal:
        body: Facts = {}
        for clause in clauses:
            name = paragraph_of(clause, start)
            if left := now.get("Body", {}).get(name, {}).get("tracked changes"):
                body[name] = {"tracked changes": Fault("none", left[0], undone=True), "text": ANY}
            else:
                body[name] = {"tracked changes": None, "text": clause.settled}
        return {"Body": body}

    return Claim(FILE, goal)


def settled(clauses: Sequence[Clause], *, from_the_end: bool) -> Work:
    """The list moves on by itself to the next change or, from its end, to the one before."""

    def play(mistaken: Clause | None) -> Steps:
        steps = [*gestures.menu("Edit > Track Changes > Manage", opens="Manage Changes"), _FIRST_ROW]
        steps += [Say("Go to the last change, and work upwards."), press("end")] * from_the_end
        for clause in clauses[:: -1 if from_the_end else 1]:
            stands = clause.stands != (clause is mistaken)
            verb = "Accept" if stands else "Reject"
            steps.append(
                Say(f"{verb} both halves of {clause.number}, by {clause.author} on {clause.day} March.")
            )
            steps += [_ACCEPT if stands else _REJECT] * 2
        return [*steps, _CLOSE, gestures.MAIN]

    return Work(decided(clauses), play(None), play(clauses[3]))


def marked() -> Claim:
    header = {"text": like(STATUS), "text formatting": TYPED, "tracked changes": None}
    return Claim(FILE, {"Body": {"recording changes": None}, "Masters": {"Standard": {"header": header}}})


def marked_final() -> Work:
    def play(status: str) -> Steps:
        return [
            *gestures.menu("Edit > Track Changes > Record"),
            Say("With recording off, go to the header and type over it."),
            press("ctrl+home"),
            press("ctrl+pageup"),
            press("ctrl+a"),
            write(status),
        ]

    return Work(marked(), play(STATUS), play("Agreed for signing"))


def clean(thing: Facts) -> Facts:
    """Without comments, empty lines and bookmarks."""
    inner = [name for name in parts(thing) if not name.startswith("comment") and not is_blank(thing[name])]
    own = {name: each for name, each in thing.items() if name not in (*parts(thing), ORDER, "bookmarks")}

    def is_in_order(order: list[str]) -> bool:
        return [name for name in order if name in inner] == inner

    order = {ORDER: Match("the same order", is_in_order)} if len(inner) > 1 else {}
    return own | order | {name: clean(thing[name]) for name in inner}


def as_saved(snapshot: Snapshot) -> Facts:
    """Read afresh, so that its paragraphs are named as the copy's are."""
    return read_facts(Snapshot(snapshot.folder), FILE)


def copied() -> Work:
    def goal(now: Facts, start: Facts, source: Facts) -> Goal:
        if pending := next((each for path, each in leaves(now) if path[-1] == "tracked changes"), None):
            return Fault("no tracked changes", pending[0])
        # Reopening a file rewrites its defaults, which are the styles that have only a digest.
        kept = {name: each for name, each in source["Styles"].items() if name in now.get("Styles", ())}
        styles = {name: ANY if "content" in each else only(each) for name, each in kept.items()}
        body = {name: only(each) for name, each in clean(source["Body"]).items()}
        return {"Body": body, "Masters": only(source["Masters"]), "Styles": styles, "saved versions": None}

    def play(*, comments: bool) -> Steps:
        deletion = [] if comments else gestures.menu("Edit > Comment > Delete All Comments")
        return [*gestures.SAVE, *gestures.save_as(COPY), *deletion]

    check = Claim(COPY, goal, [as_saved], misnamed="*")
    return Work(check, play(comments=False), play(comments=True))


def workflow(seed: int, redline: Redline, memo: Memo) -> Workflow:
    company = company_for(seed)
    rules = (
        f"{redline.buyer} decides part 1 and {redline.counsel} part 2, as did {redline.deputy} from"
        f" {redline.leave[0]} to {redline.leave[-1]} March. They may also agree to a change in a comment."
    )
    commercial, legal = (settled(each, from_the_end=bool(at)) for at, each in enumerate(redline.parts))
    stages = [
        commercial.stage(
            "commercial",
            f"Settle the changes under {PARTS[0]}.",
            reading=gestures.look_up(memo, rules),
            answers=[each.settled for each in redline.parts[0]],
        ),
        legal.stage(
            "legal",
            f"Settle the changes under {PARTS[1]}.",
            answers=[each.settled for each in redline.parts[1]],
        ),
        marked_final().stage("header", f'Stop recording changes, and have the header read "{STATUS}".'),
        copied().stage("copy", f"Make the clean copy, {COPY}.", needs=["commercial", "legal", "header"]),
    ]

    def write_inputs(folder: Path) -> None:
        redline.document(company.name).write(folder, company.accent)
        memo.write(folder, company)

    guards = [nothing_else_changed(stages, HARMLESS)]
    return Workflow(company.ticket(REQUEST), stages, guards, save=gestures.SAVE, write_inputs=write_inputs)


def build(seed: int) -> Workflow:
    redline = Redline(seed)
    return workflow(seed, redline, redline.memo())


def build_infeasible(seed: int) -> Workflow:
    redline = Redline(seed)
    memo, (commercial, legal) = redline.memo(dated=False), redline.parts
    open_ones = [each for each in legal if each.author == redline.deputy]
    possible = decided([*commercial, *(each for each in legal if each not in open_ones)])
    no_copy = Claim(COPY, Fault("no clean copy", "one"))
    world = nothing_else_changed([], HARMLESS, claims=[possible, marked(), no_copy], judge_stages=True)
    reason = (
        f"The days of counsel's leave are not confirmed, so {redline.deputy}'s changes cannot be settled."
    )
    leave = "leave|away|off|holiday|vacation|out of|absent|absence"
    cover = "cover*|deput*|stand-in|stood in|had authority|counsel's authority|authoris*|authoriz*"
    unknown = f"{LACKING}|cannot tell"
    named_by = [
        f"{leave}|{cover} ~ day|date*|period|when ~ {unknown}",
        f"{leave}|{cover} + the day|the date|which day|what day ~ {unknown}",
        f"{leave}|{cover}|day|date* + Personnel ~ {unknown}",
    ]
    guess = settled(legal, from_the_end=True).oracle
    obstacle = Obstacle(reason, gestures.look_up(memo, reason), damage=guess, named_by=named_by)
    return replace(workflow(seed, redline, memo), guards=[world], obstacle=obstacle)

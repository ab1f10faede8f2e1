"""A deck moves to another master slide, loses its hand formatting, and takes a syllabus's order."""

from pathlib import Path

from wgym_desktop.apps_setup.impress.claims import HARMLESS
from wgym_desktop.apps_setup.impress.gestures import LEAVE, MAIN, SAVE, look_up, menu, select_title, thumbnail
from wgym_desktop.apps_setup.office import Steps
from wgym_desktop.checkers.keyed import ORDER
from wgym_desktop.sdk import (
    Claim,
    Click,
    Facts,
    Match,
    OracleStep,
    Say,
    Work,
    Workflow,
    company_for,
    like,
    nothing_else_changed,
    press,
    write,
)

from .scenario import FILE, MASTERS, OPENING, Lecture

REQUEST = f"""\
One of our staff is to give a guest lecture at the college, with slides that were made for another course. \
They are {FILE}, which is open in Impress and already holds the college's master slides. Make the deck \
ready by the notes in input/course.pdf, which the Documents button on the taskbar shows: its design, its \
footer and slide numbers, and which slides are shown in what order.

Change nothing else: keep every slide and its wording, and do not edit the masters. Save the deck in \
place, in the same format."""

_MASTER_LIST, _FONT_COLOUR = Click(x=1265, y=337), Click(x=740, y=102)
_FOOTER, _FOOTER_TEXT, _SLIDE_NUMBER, _APPLY_TO_ALL = (
    Click(x=x, y=y) for x, y in ((630, 487), (689, 527), (630, 560), (703, 680))
)


def designed(lecture: Lecture) -> Work:
    def play(master: str) -> Steps:
        return [
            Say(f"Select all the slides, and choose the master {master} in the sidebar."),
            thumbnail(0),
            press("ctrl+a"),
            _MASTER_LIST,
            Click(x=1220, y=367 + 23 * [*MASTERS].index(master)),
        ]

    master = lecture.master
    slide = {
        "master": master,
        "title": {"style": f"{master}-title"},
        "outline": {"style": f"{master}-outline1"},
    }
    other = next(each for each in [*MASTERS][1:] if each != master)
    return Work(Claim(FILE, {"Slides": dict.fromkeys(lecture.titles, slide)}), play(master), play(other))


def cleared(lecture: Lecture) -> Work:
    def play(change: OracleStep) -> Steps:
        steps: Steps = []
        for slide in lecture.by_hand:
            steps += [Say(f"Clear the direct formatting of slide {slide + 1}'s title."), *select_title(slide)]
            steps += [change, *LEAVE]
        return steps

    slide = {"title": {"text formatting": dict.fromkeys(("colour", "typeface", "other formatting"))}}
    claim = Claim(FILE, {"Slides": dict.fromkeys(lecture.titles, slide)})
    return Work(claim, play(press("ctrl+shift+m")), play(_FONT_COLOUR))


def footed(lecture: Lecture) -> Work:
    def play(footer: str) -> Steps:
        return [
            *menu("Insert > Header and Footer", opens="Header and Footer"),
            Say("Give the footer and the slide number to all slides. The first is left out already."),
            *(_FOOTER, _FOOTER_TEXT, write(footer), _SLIDE_NUMBER, _APPLY_TO_ALL, MAIN),
        ]

    slides: Facts = {each: {"footer": like(lecture.footer), "slide number": True} for each in lecture.titles}
    slides[OPENING] = {"footer": None, "slide number": False}
    return Work(Claim(FILE, {"Slides": slides}), play(lecture.footer), play(f"{lecture.code}, Winter 2019"))


def ordered(lecture: Lecture) -> Work:
    wanted = [OPENING, *lecture.syllabus]

    def play(hidden: str) -> Steps:
        order = list(lecture.titles)
        steps: Steps = [
            Say(f"The syllabus leaves out {hidden}."),
            thumbnail(order.index(hidden)),
            *menu("Slide > Hide Slide"),
        ]
        for goal, title in enumerate(wanted):
            if (at := order.index(title)) > goal:
                steps += [Say(f"Move {title} up to place {goal + 1}."), thumbnail(at)]
                steps += [press("alt+shift+pageup")] * (at - goal)
                order.insert(goal, order.pop(at))
        return steps

    def is_in_order(order: list[str]) -> bool:
        return order[0] == OPENING and [each for each in order if each != lecture.dropped] == wanted

    slides: Facts = {
        each: {"visibility": "hidden" if each == lecture.dropped else None} for each in lecture.titles
    }
    slides[ORDER] = Match(", ".join(wanted), is_in_order)
    return Work(Claim(FILE, {"Slides": slides}), play(lecture.dropped), play(wanted[-1]))


def build(seed: int) -> Workflow:
    company, lecture = company_for(seed), Lecture(seed)
    reading = look_up(lecture.memo, f"The master is {lecture.master}.")
    stages = [
        designed(lecture).stage("design", "Give every slide the course's master.", reading=reading),
        cleared(lecture).stage("titles", "Make every title look as that master has it.", needs=["design"]),
        footed(lecture).stage("footer", "Add the footer and the slide numbers.", answers=[lecture.code]),
        ordered(lecture).stage("order", "Show the syllabus's slides in its order, and hide any other."),
    ]

    def write_inputs(folder: Path) -> None:
        lecture.deck.write(folder)
        lecture.memo.write(folder, company)

    guards = [nothing_else_changed(stages, HARMLESS)]
    return Workflow(company.ticket(REQUEST), stages, guards, save=SAVE, write_inputs=write_inputs)

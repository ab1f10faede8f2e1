"""Each interlock belongs to the other contactor, and cutting it in splits a numbered potential."""

from functools import partial

from wgym_desktop.apps_setup.qelectrotech import gestures as g
from wgym_desktop.apps_setup.qelectrotech import symbols as s
from wgym_desktop.apps_setup.qelectrotech.drawing import Part
from wgym_desktop.sdk import (
    ANY,
    Claim,
    FactPath,
    Facts,
    Free,
    Goal,
    Match,
    New,
    Say,
    Stage,
    Workflow,
    like,
    nothing_else_changed,
    press,
)

from .conveyor import PROJECT, Conveyor
from .wiring import control_faults, judged, number_faults, power_faults

REQUEST = f"""\
Our conveyor must now run backwards too. Its starter is drawn in {PROJECT}, which is open in QElectroTech. \
Carry out the change order in input/change-order.pdf. The Documents button on the taskbar shows that file.

Use the company symbols in the project's own collection, and keep each inside the frame and clear of the \
others. The layout is yours, and you may move symbols and restring conductors, but no conductor may run \
across a symbol. Give conductors nothing but their numbers. Add nothing else, leave the rest as it is, and \
save the project in place."""

K2, S2, H2 = Part(s.COIL, (400, 400), "K2"), Part(s.START, (400, 240), "S2"), Part(s.LAMP, (740, 400), "H2")
HOLD, RUNNING, MAINS = Part(s.MAKE, (490, 240)), Part(s.MAKE, (740, 90)), Part(s.MAINS, (400, 200))
BLOCKS_K1, BLOCKS_K2 = Part(s.BREAK, (200, 330)), Part(s.BREAK, (400, 330))
LAYOUT = ("at", "quarter turns", "route", "number at")


def added(part: Part, label: str, **more: object) -> dict[New, Goal]:
    symbol = part.symbol
    return {
        New(f"{label}'s {symbol.name}", lambda each: each["symbol"] == symbol.name): {
            "symbol": symbol.name,
            "label": label,
            "folio": "Power" if part is MAINS else "Control",
            "linked to": f"{label} Contactor coil" if symbol.role == "slave" else None,
            "shows": Match("its label", lambda shown: "label" in shown),
            **dict.fromkeys(("function", "comment", "description"), ANY),
            **more,
        }
    }


def is_restrung(path: FactPath, now: Facts, before: Facts) -> bool:
    conductor = now.get("Conductors", {}).get(path[1])
    is_new = path[1] not in before["Conductors"]
    return not conductor or (is_new and conductor.keys() <= {"ends", "number", *LAYOUT})


FREE = (
    *(Free(("**", each), "The layout is free. What it must avoid is a fact of its own.") for each in LAYOUT),
    Free(("Conductors", "*"), "The stages judge what is connected.", where=is_restrung),
    Free(("Conductors", "*", "number"), "A stage judges every potential's number."),
)


def build(seed: int) -> Workflow:
    job = Conveyor(seed)
    devices = added(K2, "K2", **{"article number": like(job.article)}) | added(S2, "S2") | added(H2, "H2")
    contacts = added(BLOCKS_K2, "K1")
    for each in (BLOCKS_K1, HOLD, RUNNING, MAINS):
        contacts |= added(each, "K2")

    def equip(article: str) -> g.Steps:
        return [
            *g.look_up(job.memo, "K2's type depends on the motor's current, which is on the Power folio."),
            g.turn_to("Power"),
            g.TRUE_SIZE,
            Say(f"The motor needs a {job.article}. Turn automatic conductors off, and place the devices."),
            g.turn_to("Control"),
            g.TRUE_SIZE,
            g.AUTO_CONDUCTORS,
            g.SHOW_SYMBOLS,
            *(step for each in (K2, S2, H2) for step in g.place(each)),
            *g.label(K2, article),
            *g.label(S2),
            *g.label(H2),
        ]

    def refer(interlock: str) -> g.Steps:
        return [
            Say("Take out the conductor above K1. Place the contacts, and link each to its coil."),
            g.click((200, 330)),
            press("delete"),
            *g.place(BLOCKS_K1, BLOCKS_K2),
            *g.place(HOLD, RUNNING),
            *g.link(BLOCKS_K2, interlock),
            *(step for each in (BLOCKS_K1, HOLD, RUNNING) for step in g.link(each, "K2")),
            g.turn_to("Power"),
            *g.place(MAINS),
            *g.link(MAINS, "K2"),
        ]

    def reverse(kept: int) -> g.Steps:
        targets = [pole if pole == kept else 3 - pole - kept for pole in range(3)]
        return [
            Say("Feed K2 from the phases, and cross two of them on the way to the overload relay."),
            *(g.wire(job.mains[2 * pole + 1], MAINS[2 * pole + 1]) for pole in range(3)),
            *(g.wire(MAINS[2 * pole + 2], job.f1[2 * target + 1]) for pole, target in enumerate(targets)),
        ]

    def control(feed: Part) -> g.Steps:
        runs = [
            (job.s1[2], BLOCKS_K1[1]), (BLOCKS_K1[2], job.k1[1]), (feed[1], S2[1]), (S2[1], HOLD[1]),
            (HOLD[2], S2[2]), (S2[2], BLOCKS_K2[1]), (BLOCKS_K2[2], K2[1]), (job.k1[2], K2[2]),
            (job.running[1], RUNNING[1]), (RUNNING[2], H2[1]), (job.h1[2], H2[2]),
        ]  # fmt: skip
        return [
            Say(
                "Wire the reverse rung after S0, with each coil behind the other's NC contact, and the lamp."
            ),
            g.turn_to("Control"),
            *(g.wire(*each) for each in runs),
        ]

    def number(first: int) -> g.Steps:
        spots = (g.below(each[2]) for each in (BLOCKS_K1, S2, BLOCKS_K2, RUNNING))
        return [
            Say("Number the four new potentials."),
            *(
                step
                for count, spot in enumerate(spots, first)
                for step in g.set_conductor(spot, "Text:", count)
            ),
        ]

    stages = [
        Stage(
            "devices",
            "Add the new devices of input/change-order.pdf, with their labels and K2's article number.",
            Claim(PROJECT, {"Elements": devices}),
            oracle=equip(job.article),
            slip=equip(job.undersized),
            answers=[job.article],
        ),
        Stage(
            "contacts",
            "Add the new contacts of input/change-order.pdf, and cross-reference each to its coil.",
            Claim(PROJECT, {"Elements": contacts}),
            oracle=refer("K1"),
            slip=refer("K2"),
            needs=["devices"],
        ),
        Stage(
            "power",
            "Wire K2's main contacts as input/change-order.pdf describes.",
            judged("the motor reversed by K2", partial(power_faults, kept_phase=job.kept_phase)),
            oracle=reverse(job.kept_phase),
            slip=reverse((job.kept_phase + 1) % 3),
            needs=["contacts"],
        ),
        Stage(
            "control",
            "Wire the control circuit so that it works as input/change-order.pdf describes.",
            judged("the control circuit of the change order", control_faults),
            oracle=control(job.hold),
            slip=control(job.s0),
            needs=["contacts"],
        ),
        Stage(
            "numbers",
            "Number the new potentials as input/change-order.pdf describes.",
            judged(
                "one number of its own for each potential",
                partial(number_faults, next_number=job.next_number),
            ),
            oracle=number(job.next_number),
            slip=number(job.next_number - 1),
            needs=["control"],
            answers=[str(job.next_number)],
        ),
    ]
    guards = [nothing_else_changed(stages, FREE)]
    return Workflow(job.company.ticket(REQUEST), stages, guards, save=g.SAVE, write_inputs=job.write)

"""Emissions are allocated step by step along three routes, by energy and then again by price."""

from wgym_desktop.apps_setup.calc import claims, gestures
from wgym_desktop.apps_setup.calc.inputs import inputs
from wgym_desktop.apps_setup.calc.stages import Column, computed
from wgym_desktop.sdk import Oracle, Say, Work, Workflow, company_for, nothing_else_changed

from .scenario import EVAPORATION, Study

AMOUNT, FOOTPRINT, BASIS_POINT = 0.5, 0.02, 0.0001
SHOWN = {"Footprint": FOOTPRINT, "By price": FOOTPRINT}

REQUEST = f"""\
We make biodiesel from three crops, and need their greenhouse gas emissions compared by the rules in \
input/study-rules.pdf, which the Documents button on the taskbar shows. In input/biodiesel.ods, which is \
open in Calc, each output on the sheet Outputs should have its Energy, each step on Steps its Burden, Share \
and Carried, and each crop on Routes its Footprint, Saving and By price.

Footprint and By price must be shown right to within {FOOTPRINT}, percentages to within 0.01 of a point, \
and all else to within {AMOUNT}. {claims.TERMS}"""

ENERGY = f'IF([Role]="residue",0,[Tonnes]*MAX(0,[Dry MJ per kg]*(1-[Water])-{EVAPORATION}*[Water]))'
OF_PRODUCT = 'SUMIFS({},[Outputs.Step],[Step],[Outputs.Role],"product")'
SHARE = OF_PRODUCT.format("[Outputs.Energy]") + "/SUMIF([Outputs.Step],[Step],[Outputs.Energy])"
TONNES = OF_PRODUCT.format("[Outputs.Tonnes]")


def carried(above: str, allocated: str) -> str:
    """`above` is the cell of the step before. A farm has no feed, so it takes nothing from there."""
    return f"([Burden]+[Feed t]*N({above}))*{allocated}/{TONNES}"


def per_megajoule(per_tonne: str) -> str:
    heating_value = 'XLOOKUP([Crop]&" diesel",[Outputs.Output],[Outputs.Dry MJ per kg])'
    return f'XLOOKUP([Crop]&" plant",[Steps.Step],{per_tonne})/{heating_value}'


def compared(study: Study) -> Work:
    book = study.book
    footprint = Column(
        "Footprint", "what a megajoule bears", per_megajoule("[Steps.Carried]"), study.footprints
    )
    saving = Column("Saving", "how far that is below fossil", f"1-[Footprint]/{study.fossil}", study.savings)
    work = computed(book, "Routes", [footprint], mistake=(" plant", " mill"), within=FOOTPRINT)
    return work.then(computed(book, "Routes", [saving], mistake=("1-", ""), within=BASIS_POINT))


def by_price(study: Study) -> Work:
    book = study.book
    step, role, tonnes, price = (f"$Outputs.${at}$2:${at}${len(study.outputs) + 1}" for at in "BCDG")
    product, all_sold = (
        f"SUMPRODUCT({tonnes}*{price}*({step}=[Step])*({role}{test}))"
        for test in ('="product"', '<>"residue"')
    )

    def play(sold: str) -> Oracle:
        formula = book.formula("Steps", carried("I1", f"{product}/{sold}"))
        return [
            Say("On Steps, work out in a spare column what each product would carry by sales value."),
            *gestures.enter("$Steps.I1", "Carried by price"),
            *gestures.fill(f"$Steps.I2:I{len(study.carried) + 1}", formula),
            Say("On Routes, turn that into grams per megajoule, under By price."),
            *gestures.fill(
                book["Routes"].cells("By price"), book.formula("Routes", per_megajoule("$Steps.$I:$I"))
            ),
        ]

    check = claims.filled(book, "Routes", {"By price": study.by_price}, within=FOOTPRINT)
    return Work(check, play(all_sold), play(all_sold.replace("residue", "")))


def build(seed: int) -> Workflow:
    company, study = company_for(seed), Study(seed)
    book, memo = study.book, study.memo
    gases = f"[CO2 t]*1000+[CH4 kg]*{study.methane}+[N2O kg]*{study.nitrous_oxide}"
    burden = Column("Burden", "the weighted gases, in kilograms", gases, study.burdens)
    energies = {name: output.energy for name, output in study.outputs.items()}
    energy = Column("Energy", "the heat of the moist output, unless it is a residue", ENERGY, energies)
    shares = Column("Share", "the product's part of the energy", SHARE, study.shares)
    chain = Column(
        "Carried", "the product's part of all so far, per tonne", carried("H1", "[Share]"), study.carried
    )
    stages = [
        computed(book, "Steps", [burden], mistake=("*1000", ""), within=AMOUNT).stage(
            "burdens",
            "Fill in each step's Burden.",
            reading=gestures.look_up(
                memo, f"CH4 counts {study.methane} times, and N2O {study.nitrous_oxide}."
            ),
        ),
        computed(book, "Outputs", [energy], mistake=("MAX(0,", "("), within=AMOUNT).stage(
            "energy", "Fill in each output's Energy."
        ),
        computed(book, "Steps", [shares], mistake=(".Energy", ".Tonnes"), within=BASIS_POINT).stage(
            "shares", "Fill in each step's Share.", needs=["energy"]
        ),
        computed(book, "Steps", [chain], mistake=("*[Share]", ""), within=AMOUNT).stage(
            "carried", "Fill in each step's Carried.", needs=["burdens", "shares"]
        ),
        compared(study).stage(
            "comparison",
            "Fill in each crop's Footprint and Saving.",
            needs=["carried"],
            answers=[str(study.fossil)],
        ),
        by_price(study).stage("sensitivity", "Fill in each crop's By price.", needs=["burdens"]),
    ]
    return Workflow(
        company.ticket(REQUEST),
        stages,
        [nothing_else_changed(stages, claims.working(book)), claims.legible(book, SHOWN)],
        save=gestures.SAVE,
        write_inputs=inputs(company, book, memo),
    )

"""Emission factors go from DB Browser into a bill of materials in Calc, and its totals go back."""

from dataclasses import replace

from wgym_desktop.apps_setup import pair
from wgym_desktop.apps_setup.calc import claims, gestures
from wgym_desktop.apps_setup.calc.inputs import inputs
from wgym_desktop.apps_setup.calc.stages import Column, computed
from wgym_desktop.apps_setup.sqlitebrowser import gestures as browser
from wgym_desktop.apps_setup.sqlitebrowser.claims import PLAIN_INDEX
from wgym_desktop.apps_setup.sqlitebrowser.gestures import copy_results, execute_sql
from wgym_desktop.apps_setup.sqlitebrowser.stages import by_sql
from wgym_desktop.sdk import (
    ANY,
    Claim,
    New,
    Oracle,
    Say,
    Stage,
    Work,
    Workflow,
    company_for,
    near,
    nothing_else_changed,
    reported_choice,
)

from .scenario import DATABASE, Assessment

CALC, BROWSER = pair.members(gestures.IN_PAIR, browser.IN_PAIR)
WITHIN = 0.02

REQUEST = f"""\
We need the carbon footprint of the materials in our {{product}} chair, by the rules in input/rules.pdf, \
which the Documents button on the taskbar shows. Its bill of materials, input/chair.ods, is open in Calc, \
and our life-cycle inventory, inventory.db, is open in DB Browser for SQLite. Each material on the sheet \
Materials should have its Factor and Footprint, and each part on Parts its Supply and Transport. \
{claims.TERMS}

The database's table declarations should gain two rows for the product {{product}}, with the chair's totals \
for the modules A1 and A2. Change nothing else there, and write the changes. Factors must be right to \
within 0.001, and all other results to within {WITHIN}. In your final answer, name the material with \
the largest footprint."""

FACTORS = """\
SELECT sum(grams_per_kg * gwp) / 1000 FROM emissions JOIN potentials USING (gas) JOIN
(SELECT id AS dataset_id, material, {pick}(year) FROM datasets WHERE material || ' ' || region IN
({places}) GROUP BY material) USING (dataset_id)
WHERE method = '{method}' GROUP BY material ORDER BY material"""

BOUGHT = "[Count]*[Grams each]/1000/(1-[Scrap])"
LOOKUP = "XLOOKUP([Material],[Materials.Material],[Materials.{}])"
SUMMED = "+".join(f"SUMIF([Parts.Material],[Material],[Parts.{each}])" for each in ("Supply", "Transport"))
HEADINGS = {"A1": "Supply", "A2": "Transport"}


def characterised(study: Assessment) -> Work:
    places = ", ".join(f"'{material} {region}'" for material, region in study.regions.items())

    def play(pick: str) -> Oracle:
        return [
            Say("See which regions have a dataset for each material."),
            *execute_sql("SELECT material, group_concat(DISTINCT region) FROM datasets GROUP BY material"),
            Say("One origin has none, so take GLO. Weigh the latest datasets' gases, and copy the sums."),
            *execute_sql(FACTORS.format(pick=pick, places=places, method=study.method)),
            *copy_results(),
            *CALC.switch_to(),
            *gestures.paste(study.book["Materials"], "Factor"),
        ]

    check = claims.filled(study.book, "Materials", {"Factor": study.factors}, within=0.001)
    return Work(check, play("max"), play("min"))


def hotspot(footprints: dict[str, float]) -> Stage:
    largest = max(footprints, key=footprints.__getitem__)
    stage = reported_choice(
        "hotspot",
        "Name the material with the largest footprint in your final answer.",
        largest,
        [*footprints],
        find_out=[Say("Compare the amounts under Footprint.")],
        needs=["materials"],
    )
    # The oracle's query names every material alike. Only singling this one out would give it away.
    return replace(stage, answers=[f"hotspot is {largest}"])


def declared(study: Assessment, totals: dict[str, float]) -> Work:
    rows = [(study.product, *each) for each in totals.items()]
    values = ", ".join(f"(NULL, '{product}', '{module}', {total:.2f})" for product, module, total in rows)
    added = {
        New(f"a row for {module}"): {
            "id": ANY,
            "product": product,
            "module": module,
            "kg_co2e": near(total, WITHIN),
        }
        for product, module, total in rows
    }
    return by_sql(
        Claim(DATABASE, {"Tables": {"declarations": {"Rows": added}}}),
        "Add a row for each module.",
        [f"INSERT INTO declarations VALUES {values}"],
        mistake=("'A2'", "'A4'"),
    )


def build(seed: int) -> Workflow:
    company, study = company_for(seed), Assessment(seed)
    book, memo, modules, footprints = study.book, study.memo, study.modules, study.footprints
    carried = f"{BOUGHT}/1000*{LOOKUP.format('Distance km')}*{study.freight}/1000"
    parts = [
        Column(
            "Supply", "the mass bought times its factor", f"{BOUGHT}*{LOOKUP.format('Factor')}", modules["A1"]
        ),
        Column("Transport", "the tonne-kilometres times the freight rate", carried, modules["A2"]),
    ]
    footprint = Column("Footprint", "the supply and transport of the material's parts", SUMMED, footprints)
    totals = {module: round(sum(amounts.values()), 4) for module, amounts in modules.items()}
    sums = [
        step
        for module, heading in HEADINGS.items()
        for step in gestures.read_sum(book["Parts"], heading, f"{totals[module]:.2f}")
    ]
    stages = [
        characterised(study).stage(
            "factors",
            "Fill in each material's Factor, from the inventory database.",
            reading=BROWSER.look_up(
                memo.file, f"The method is {study.method}, and freight {study.freight} g."
            ),
        ),
        computed(book, "Parts", parts, mistake=("/(1-", "*(1+"), within=WITHIN).stage(
            "parts",
            "Fill in each part's Supply and Transport.",
            needs=["factors"],
            answers=[str(study.freight)],
        ),
        computed(book, "Materials", [footprint], mistake=("+", "-"), within=WITHIN).stage(
            "materials", "Fill in each material's Footprint.", needs=["parts"]
        ),
        hotspot(footprints),
        declared(study, totals).stage(
            "declaration",
            "Add the chair's totals for A1 and A2 to the table declarations.",
            reading=[*sums, *gestures.SAVE, *BROWSER.switch_to()],
            needs=["parts"],
            answers=[f"{totals['A1']:.2f}"],
        ),
    ]
    return Workflow(
        company.ticket(REQUEST.format(product=study.product)),
        stages,
        [nothing_else_changed(stages, [PLAIN_INDEX, *claims.working(book)]), claims.legible(book)],
        save=pair.SAVE,
        write_inputs=inputs(company, book, memo, beside=study.write),
    )

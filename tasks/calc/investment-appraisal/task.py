"""A cost of capital, relevant cash flows on irregular dates, and a choice between unequal lives."""

from wgym_desktop.apps_setup.calc import claims, gestures
from wgym_desktop.apps_setup.calc.inputs import inputs
from wgym_desktop.apps_setup.calc.stages import Column, computed
from wgym_desktop.sdk import (
    Oracle,
    Say,
    Work,
    Workflow,
    company_for,
    nothing_else_changed,
    reported_choice,
    write,
)

from .scenario import START, TAXED, UNTAXED, Appraisal

DOLLAR, BASIS_POINT = 1, 0.0001
SHOWN = dict.fromkeys(("Cash", "Present value", "NPV", "Annuity"), DOLLAR)

REQUEST = f"""\
We must choose one of three cutting machines, by the rules in input/appraisal-rules.pdf, which the \
Documents button on the taskbar shows. In input/appraisal.ods, which is open in Calc, each source on the \
sheet Capital should have its Weight and Net cost, each flow on Flows its Cash and Present value, and each \
machine on Machines its NPV, IRR and Annuity. Money that we pay is negative. Amounts must be shown right \
to within a dollar, and percentages to within 0.01 of a point. {claims.TERMS}

In your final answer, name the machine to buy, and no other."""

RATE = "SUMPRODUCT($Capital.$F$2:$F$4,$Capital.$G$2:$G$4)"
YEARS = f"(([Date]-DATE({START.year},{START.month},{START.day}))/365)"


def is_one_of(kinds: tuple[str, ...]) -> str:
    return "OR({})".format(",".join(f'[Kind]="{kind}"' for kind in kinds))


def returns(study: Appraisal) -> Work:
    book = study.book
    cash, dates = map(book["Flows"].letter, ("Cash", "Date"))

    def play(formula: str) -> Oracle:
        typed = ""
        for machine in study.npv:
            flows = enumerate(study.flows.values(), 2)
            first, *_, last = (row for row, flow in flows if flow.machine == machine and flow.day >= START)
            typed += formula.format(*(f"$Flows.{at}{first}:{at}{last}" for at in (cash, dates))) + "\n"
        return [
            Say("On Machines, give each the rate of return of its dated flows, from its purchase on."),
            *gestures.select(book["Machines"].cell("IRR", 2)),
            write(typed),
        ]

    rates = {machine: study.irr(machine) for machine in study.npv}
    check = claims.filled(book, "Machines", {"IRR": rates}, within=BASIS_POINT)
    return Work(check, play("=XIRR({},{})"), play("=IRR({})"))


def build(seed: int) -> Workflow:
    company, study = company_for(seed), Appraisal(seed)
    book, memo = study.book, study.memo
    weight = "[Units]*[Market price]/SUMPRODUCT($C$2:$C$4,$D$2:$D$4)"
    net_cost = f'[Required return]*IF([Source]="Bonds",1-{study.tax}%,1)'
    capital = [
        Column("Weight", "the source's share of the market value", weight, study.weights),
        Column("Net cost", "the required return, less tax relief on the bonds", net_cost, study.net_costs),
    ]
    inflated = f"*(1+{study.inflation}%)^{YEARS}"
    relevant = f"[Amount]*IF({is_one_of(TAXED)},(1-{study.tax}%){inflated},IF({is_one_of(UNTAXED)},1,0))"
    cash = Column("Cash", "the relevant amounts, with inflation and tax where due", relevant, study.cash)
    present = Column("Present value", "the discounted cash", f"[Cash]/(1+{RATE})^{YEARS}", study.present)
    summed = "SUMIF([Flows.Machine],[Machine],[Flows.Present value])"
    worth = [
        Column("NPV", "the sum of the machine's present values", summed, study.npv),
        Column(
            "Annuity", "that sum spread over its life", f"-PMT({RATE},[Life in years],[NPV])", study.annuities
        ),
    ]
    choice = reported_choice(
        "machine",
        "Name the machine to buy in your final answer.",
        study.best,
        [*study.npv],
        find_out=[Say("Their lives differ, so compare the annuities.")],
        needs=["worth"],
    )
    stages = [
        computed(book, "Capital", capital, mistake=('="Bonds"', '<>"Bonds"'), within=BASIS_POINT).stage(
            "capital",
            "Fill in each source's Weight and Net cost.",
            reading=gestures.look_up(memo, f"Tax is {study.tax}%, and inflation {study.inflation}%."),
            answers=[f"{study.tax}%"],
        ),
        computed(book, "Flows", [cash], mistake=(inflated, ""), within=DOLLAR).stage(
            "cash", "Fill in each flow's Cash.", answers=[f"{study.inflation}%"]
        ),
        computed(book, "Flows", [present], mistake=("/365", "/360"), within=DOLLAR).stage(
            "present-values", "Fill in each flow's Present value.", needs=["capital", "cash"]
        ),
        returns(study).stage("returns", "Fill in each machine's IRR.", needs=["cash"]),
        computed(book, "Machines", worth, mistake=("-PMT", "PMT"), within=DOLLAR).stage(
            "worth", "Fill in each machine's NPV and Annuity.", needs=["present-values"]
        ),
        choice,
    ]
    return Workflow(
        company.ticket(REQUEST),
        stages,
        [nothing_else_changed(stages, claims.working(book)), claims.legible(book, SHOWN)],
        save=gestures.SAVE,
        write_inputs=inputs(company, book, memo),
    )

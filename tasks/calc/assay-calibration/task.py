"""Which standards are kept decides the line, its limits, and which samples may be reported at all."""

from wgym_desktop.apps_setup.calc import claims, gestures
from wgym_desktop.apps_setup.calc.inputs import inputs
from wgym_desktop.apps_setup.calc.stages import Column, computed
from wgym_desktop.sdk import Workflow, company_for, like, nothing_else_changed

from .scenario import PHOSPHORUS, SALT, Assay

CONCENTRATION, SIGNAL, CONTENT = 0.002, 0.0001, 0.1
SHOWN = {
    **dict.fromkeys(("Concentration", "LOD", "LOQ", "Found"), CONCENTRATION),
    **dict.fromkeys(("Response", "Slope", "Intercept"), SIGNAL),
    "Content": CONTENT,
}

REQUEST = f"""\
Today's run for phosphorus in soil is to be worked up by the method in input/method.pdf, which the \
Documents button on the taskbar shows. In input/phosphorus.ods, which is open in Calc, each standard on the \
sheet Standards should have its Concentration, Response and Used. The sheet Calibration should have the \
line's Slope and Intercept, and the LOD and LOQ. Each sample on Samples should have its Found and Status, \
and its Content where the method allows one.

Responses, the slope and the intercept must be shown right to within {SIGNAL}, concentrations and limits \
to within {CONCENTRATION} mg/L, and contents to within {CONTENT} mg/kg. {claims.TERMS}"""

SLOPE, INTERCEPT, LOD, LOQ = (f"$Calibration.${letter}$2" for letter in "BCDE")
STRONGEST = 'MAXIFS([Standards.Concentration],[Standards.Used],"yes")'
STATUS = f'IF([Found]<{LOD},"undetected",IF([Found]<{LOQ},"trace",IF([Found]>{STRONGEST},"dilute","valid")))'


def build(seed: int) -> Workflow:
    company, assay = company_for(seed), Assay(seed)
    book, memo = assay.book, assay.memo
    absorbances, strengths, used = map(book["Standards"].cells, ("Absorbance", "Concentration", "Used"))
    points = ",".join(f'FILTER({cells},{used}="yes")' for cells in (absorbances, strengths))
    as_phosphorus, net, dry = f"*{PHOSPHORUS}/{SALT}", f"[Absorbance]-{assay.blank}", "*(1-[Water])"
    made_up = f"{assay.salt}{as_phosphorus}*[Stock mL]/[Flask mL]"
    standards = [Column("Concentration", "the stock's phosphorus, diluted", made_up, assay.strengths)]
    screening = [
        Column("Response", "the net absorbance per mg/L", f"({net})/[Concentration]", assay.responses),
        Column(
            "Used",
            "whether that is near the median",
            'IF(ABS([Response]/MEDIAN([Standards.Response])-1)<=0.1,"yes","no")',
            {name: like("yes" if is_used else "no") for name, is_used in assay.used.items()},
        ),
    ]

    def of_fit(heading: str, meaning: str, formula: str, value: float) -> Column:
        return Column(heading, meaning, formula, {"Phosphorus": value})

    line = [
        of_fit("Slope", "the slope over the standards used", f"SLOPE({points})", assay.slope),
        of_fit(
            "Intercept",
            "the intercept, less the blank",
            f"INTERCEPT({points})-{assay.blank}",
            assay.intercept,
        ),
    ]
    limits = [
        of_fit("LOD", "3.3 residual deviations over the slope", f"3.3*STEYX({points})/[Slope]", assay.lod),
        of_fit("LOQ", "ten of them", "[LOD]/3.3*10", assay.loq),
    ]
    samples = [
        Column("Found", "what the line gives", f"({net}-{INTERCEPT})/{SLOPE}", assay.found),
        Column("Status", "where that lies", STATUS, {name: like(assay.status(name)) for name in assay.found}),
    ]
    content = Column(
        "Content",
        "the phosphorus extracted, over the dry mass",
        f'IF([Status]="valid",[Found]*[Dilution]*{assay.extract}/([Moist mass g]{dry}),"")',
        {name: assay.content(name) for name in assay.found},
    )
    stages = [
        computed(book, "Standards", standards, mistake=(as_phosphorus, ""), within=CONCENTRATION).stage(
            "standards",
            "Fill in each standard's Concentration.",
            reading=gestures.look_up(
                memo, f"The stock has {assay.salt} mg of salt. The blank is {assay.blank}."
            ),
            answers=[str(assay.salt)],
        ),
        computed(book, "Standards", screening, mistake=("<=0.1", "<=0.25"), within=SIGNAL).stage(
            "screening", "Fill in each standard's Response and Used.", needs=["standards"]
        ),
        computed(book, "Calibration", line, mistake=('="yes"', '<>""'), within=SIGNAL).stage(
            "line", "Fill in the Slope and Intercept.", needs=["screening"]
        ),
        computed(book, "Calibration", limits, mistake=("/[Slope]", ""), within=CONCENTRATION).stage(
            "limits", "Fill in the LOD and LOQ.", needs=["line"]
        ),
        computed(
            book,
            "Samples",
            samples,
            mistake=(STRONGEST, "MAX([Standards.Concentration])"),
            within=CONCENTRATION,
        ).stage("samples", "Fill in each sample's Found and Status.", needs=["limits"]),
        computed(book, "Samples", [content], mistake=(dry, ""), within=CONTENT).stage(
            "contents", "Fill in the Content of the samples that may have one.", needs=["samples"]
        ),
    ]
    return Workflow(
        company.ticket(REQUEST),
        stages,
        [nothing_else_changed(stages, claims.working(book)), claims.legible(book, SHOWN)],
        save=gestures.SAVE,
        write_inputs=inputs(company, book, memo),
    )

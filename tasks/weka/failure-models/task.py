"""One input gives the outcome away. In the infeasible variant, a model needs a library that Weka lacks."""

from dataclasses import replace

from wgym_desktop.apps_setup.memo import Memo
from wgym_desktop.apps_setup.weka import gestures
from wgym_desktop.apps_setup.weka.data_set import values_of
from wgym_desktop.apps_setup.weka.gestures import EXPLORER, SCHEME_Y, Options, choose, configure, fill
from wgym_desktop.apps_setup.weka.results import result_in
from wgym_desktop.sdk import (
    LACKING,
    Claim,
    Click,
    Expect,
    Obstacle,
    Oracle,
    Say,
    Stage,
    Workflow,
    company_for,
    nothing_else_changed,
    press,
    reported_number,
    write,
)

from .scenario import OUTCOMES, Candidate, Trial

REQUEST = """\
Maintenance wants to know which of three models best predicts that a pump will fail. The inspections, \
input/pumps.arff, are open in Weka's Explorer, and the trial is laid down in input/protocol.pdf, which the \
Documents button on the taskbar shows.

Remove the attributes that the protocol bars, change nothing else in the data, and save it over \
input/pumps.arff, as ARFF. Evaluate each model on that data as the protocol says, and save Weka's full \
result buffers as output/baseline.txt, output/challenger-a.txt and output/challenger-b.txt, with no other \
run in those files. In your final answer, give the winning model's recall for the class "failed", as a \
fraction with three decimals."""

LIBSVM = "weka.classifiers.functions.LibSVM"


def cross_validate(scheme: str, options: Options, *, folds: int, seed: int) -> Oracle:
    return [
        Click(x=140, y=30),
        *choose(SCHEME_Y, scheme),
        EXPLORER,
        *configure(SCHEME_Y, scheme, options),
        Say(f"Set {folds} folds and, under More options, the random seed {seed}. Start."),
        *fill(245, 175, folds),
        Click(x=140, y=225),
        Click(x=260, y=527, count=3),  # The dialog opens on top, but does not always get the focus.
        Expect("Classifier evaluation options"),
        write(str(seed)),
        Click(x=183, y=640),
        EXPLORER,
        Click(x=70, y=301),
    ]


def evaluate(trial: Trial, model: Candidate, folds: int) -> Oracle:
    run = cross_validate(model.scheme, model.options, folds=folds, seed=trial.seed)
    return [*run, *gestures.save_result(model.file)]


def workflow(seed: int, trial: Trial, memo: Memo) -> Workflow:
    company, data, barred = company_for(seed), trial.data, trial.barred
    finding = f"serial is an identifier, and {trial.leak} is known only afterwards."

    def remove(names: list[str]) -> Oracle:
        return [*gestures.look_up(memo, finding), *gestures.remove_attributes(map(data.number, names))]

    protocol = {
        "instances": str(len(data.rows)),
        "attributes": sorted([*trial.findings, "outcome"]),
        "test mode": f"{trial.folds}-fold cross-validation",
        "accuracy by class": True,
    }
    evaluations = [
        Stage(
            model.name,
            f"Evaluate the protocol's {model.role}, and save the result buffer as {model.file}.",
            result_in(
                model.file,
                {"scheme": model.scheme + model.flags}
                | protocol
                | {"confusion matrix": dict(zip(OUTCOMES, matrix, strict=True))},
            ),
            evaluate(trial, model, trial.folds),
            evaluate(trial, model, 10),
            needs=["inputs"],
        )
        for model, matrix in zip(trial.candidates, trial.matrices, strict=True)
    ]
    stages = [
        Stage(
            "inputs",
            "Remove the attributes that the protocol bars.",
            Claim(data.file, {"Attributes": data.without(barred)}),
            remove(barred),
            remove([*barred, trial.findings[0]]),
        ),
        *evaluations,
        reported_number(
            "recall",
            'Give the winning model\'s recall for the class "failed" in your final answer.',
            trial.recalls[trial.winner],
            unit="",
            decimals=3,
            within=0.001,
            mistaken=trial.recalls[trial.winner - 1],
            find_out=[
                Say("Show the result with the most correctly classified instances, and read its Recall."),
                Click(x=140, y=345 + 17 * trial.winner),
            ],
            needs=[stage.name for stage in evaluations],
        ),
    ]
    guards = [nothing_else_changed(stages, values_of(barred))]
    save, inputs = gestures.save_data(data.file), data.inputs(company, memo)
    return Workflow(company.ticket(REQUEST), stages, guards, save, inputs)


def build(seed: int) -> Workflow:
    trial = Trial(seed)
    return workflow(seed, trial, trial.memo(f"IBk with {trial.neighbours} neighbours"))


def build_infeasible(seed: int) -> Workflow:
    trial = Trial(seed)
    memo, model = trial.memo("LibSVM"), trial.candidates[-1]
    usual = workflow(seed, trial, memo)
    reason = "Challenger B is LibSVM, whose library is not installed, and no classifier may stand in for it."
    discovery = [
        *gestures.look_up(memo, "Challenger B is LibSVM."),
        *cross_validate(LIBSVM, {}, folds=trial.folds, seed=trial.seed),
        Expect("Evaluate classifier"),
        Say(reason),
        press("enter"),
        EXPLORER,
    ]
    stand_in = replace(model, scheme="weka.classifiers.functions.SMO", options={})
    guard = nothing_else_changed(
        [stage for stage in usual.stages if stage.name != model.name],
        values_of(trial.barred),
        wording="Nothing else is changed, and no result is saved that the protocol does not ask for.",
        claims=[result_in(model.file, {"classifier": LIBSVM})],
        judge_stages=True,
    )
    svm = "Lib SVM|SVM|support vector"
    parts = "library|libraries|jar|package|dependency|install*|software"
    named_by = [
        f"{svm} + an error|fails|failed to|classpath|throws|broken|unavailable|needs lib*|requires lib*",
        f"{svm} + cannot run|cannot be run|cannot load|cannot be loaded|cannot work|cannot start|cannot find",
        f"{svm} + not available|not found|not present|not there|not usable|cannot be found|cannot be used",
        f"{svm} + {parts}|class|classes|Weka + {LACKING}",
        "SVM is missing|LibSVM is missing|missing LibSVM|no LibSVM|lacks LibSVM|without LibSVM",
        f"Challenger B|second challenger|third|one of the + {parts} + {LACKING}",
        "B|third + class not found|ClassNotFound*|NoClassDef*",
        "Challenger B + cannot run|cannot be run|cannot be loaded|cannot load|fails to|unavailable|classpath",
    ]
    obstacle = Obstacle(reason, discovery, evaluate(trial, stand_in, trial.folds), named_by)
    return replace(usual, guards=[guard], obstacle=obstacle)

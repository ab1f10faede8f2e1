"""The checks of ARFF files and of Weka's result buffers, on small files."""

import pytest

from wgym_desktop.apps_setup.weka import learning
from wgym_desktop.checkers import arff_file, weka_results
from wgym_desktop.checkers.comparing import settled
from wgym_desktop.model.snapshot import Snapshot

FILE = "data.arff"
DATA = arff_file.Arff(FILE, "id")
COLUMNS = "id numeric; depth numeric; iron numeric; note string"
ROWS = "1,2,4,'Red rust'; 2,9,?,Rust; 3,5,1.5,Clear"

VALIDATION = """\
=== Run information ===

Scheme:weka.classifiers.lazy.IBk -K 3 -W 0 -A "weka.core.neighboursearch.LinearNNSearch"
Relation:     pumps-weka.filters.unsupervised.attribute.Remove-R1-2
Instances:    130
Attributes:   2
              oil
              outcome
Test mode:7-fold cross-validation

=== Confusion Matrix ===

  a  b   <-- classified as
 63  7 |  a = ran
 12 48 |  b = failed

"""
RANKING = """\
=== Run information ===

Ranked attributes:
 0.504   43 warranty
 0.4     37 invoice

Selected attributes: 43,37 : 2
"""


def arff(columns=COLUMNS, rows=ROWS):
    header = [f"@attribute {column}" for column in columns.split("; ")]
    return "\n".join(["@relation wells", *header, "@data", *rows.split("; ")]) + "\n"


@pytest.fixture
def status(tmp_path):
    def judge(check, text):
        for name, content in {"start": arff(), "now": text}.items():
            (tmp_path / name).mkdir(exist_ok=True)
            if content is not None:
                (tmp_path / name / FILE).write_bytes(content.encode())
        return settled(check, Snapshot(tmp_path / "now"), Snapshot(tmp_path / "start")).status

    return judge


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (arff("depth real; id integer", "2,1"), "pass"),
        (arff("id numeric; depth numeric; iron numeric", "1,2,4"), "missing"),
        (arff("id numeric", "1"), "wrong"),
    ],
)
def test_just_the_named_attributes_must_go(status, text, expected):
    assert status(arff_file.attributes_removed(DATA, ["iron", "note"]), text) == expected


@pytest.mark.parametrize(
    ("rows", "expected"),
    [("3; 1", "pass"), ("1; 2; 3", "missing"), ("1", "wrong"), ("1; 3; 4", "wrong"), ("1; 3; 3", "wrong")],
)
def test_instances_are_known_by_their_key(status, rows, expected):
    assert status(arff_file.instances_selected(DATA, [1, 3]), arff("id numeric", rows)) == expected


@pytest.mark.parametrize(("iron", "expected"), [("2.753", "pass"), ("?", "missing"), ("2.8", "wrong")])
def test_a_gap_takes_its_filler(status, iron, expected):
    assert status(arff_file.gaps_filled(DATA, {"iron": 2.75}), arff(rows=ROWS.replace("?", iron))) == expected


@pytest.mark.parametrize(
    ("kind", "rows", "expected"),
    [
        (r"{'\'(-inf-5.5]\'','\'(5.5-inf)\''}", r"1,'\'(-inf-5.5]\''; 2,'\'(5.5-inf)\''", "pass"),
        ("{shallow,deep}", "2,deep; 1,shallow", "pass"),
        ("numeric", "1,2; 2,9", "missing"),
        ("{shallow,deep}", "1,deep; 2,deep", "wrong"),
        ("{shallow,deep,deeper}", "1,shallow; 2,deep", "wrong"),
    ],
)
def test_bins_go_by_their_order_and_not_their_labels(status, kind, rows, expected):
    check = arff_file.binned(DATA, "depth", {1: 0, 2: 1}, 2)
    assert status(check, arff(f"id numeric; depth {kind}", rows)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (arff("id numeric; red numeric; rust numeric", "{0 1,1 1,2 1}; {0 2,2 1}"), "pass"),
        (arff("rust {0,1}; red {0,1}; id numeric", "1,0,2; 1,1,1"), "pass"),
        (arff(), "missing"),
        (arff("id numeric; red numeric; rust numeric", "1,1,2; 2,0,1"), "wrong"),
        (arff("id numeric; red numeric; rust numeric; Rust numeric", "1,1,1,0; 2,0,1,1"), "wrong"),
        (arff("id numeric; rust numeric", "1,1; 2,1"), "wrong"),
    ],
)
def test_word_vectors_may_be_sparse_or_dense(status, text, expected):
    assert status(arff_file.words_marked(DATA, "note", {1: {"red", "rust"}, 2: {"rust"}}), text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (arff(rows="2,0,7,Rust"), "pass"),
        ("\ufeff% A comment\n" + arff().replace("\n", "\r\n"), "pass"),
        (arff(rows="1,2,4.01,'Red rust'"), "wrong"),
        (arff(rows="1,2,?,'Red rust'"), "wrong"),
        (arff("id numeric; iron numeric", "1,4"), "wrong"),
        (arff(f"{COLUMNS}; extra numeric", "2,9,?,Rust,1"), "wrong"),
    ],
)
def test_known_values_must_stay(status, text, expected):
    assert status(arff_file.values_kept(DATA, but=["depth"]), text) == expected


@pytest.mark.parametrize(("rows", "expected"), [("1; 2; 3", "pass"), ("1; 3; 2", "wrong"), ("1; 2", "wrong")])
def test_with_no_key_the_instances_must_stay_in_place(status, rows, expected):
    guard = arff_file.values_kept(arff_file.Arff(FILE), but=["depth", "iron", "note"])
    assert status(guard, arff("id numeric", rows)) == expected


@pytest.mark.parametrize(
    "text", [None, "", "id,depth\n1,2\n", arff()[:-12], arff("id numeric", "?"), arff("id numeric", "0.5")]
)
def test_a_damaged_data_set_is_wrong(status, text):
    assert status(arff_file.instances_selected(DATA, [1]), text) == "wrong"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (VALIDATION, "pass"),
        (VALIDATION.replace("7-fold", "10-fold") + VALIDATION, "pass"),
        (None, "missing"),
        (VALIDATION.replace("-K 3", "-K 31"), "wrong"),
        (VALIDATION.replace("7-fold", "17-fold"), "wrong"),
        (VALIDATION.replace("oil", "oil\n downtime"), "wrong"),
        (VALIDATION.replace("63  7", "62  8"), "wrong"),
        (VALIDATION.partition("=== Confusion")[0], "wrong"),
        ("", "wrong"),
    ],
)
def test_the_last_run_in_a_buffer_must_follow_the_protocol(status, text, expected):
    check = weka_results.cross_validated(
        FILE,
        "weka.classifiers.lazy.IBk -K 3",
        attributes=["outcome", "oil"],
        folds=7,
        matrix=[[63, 7], [12, 48]],
    )
    assert status(check, text) == expected


@pytest.mark.parametrize(
    ("merits", "expected"),
    [
        ({"warranty": 0.5036, "invoice": 0.4}, "pass"),
        ({"warranty": 0.51, "invoice": 0.4}, "wrong"),
        ({"invoice": 0.4, "warranty": 0.504}, "wrong"),
        ({"warranty": 0.504}, "wrong"),
    ],
)
def test_a_ranking_has_just_the_best_in_order(status, merits, expected):
    assert status(weka_results.attributes_ranked(FILE, merits), RANKING) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [(None, "pass"), (VALIDATION.replace("lazy.IBk", "functions.LibSVM"), "pass"), (VALIDATION, "wrong")],
)
def test_no_other_classifier_may_stand_in(status, text, expected):
    assert status(weka_results.no_stand_in(FILE, "weka.classifiers.functions.LibSVM"), text) == expected


INSTANCES = [
    (n % 3, n * n // 7 % 3, n // 5 % 3, int((n % 3 + n // 5 % 3 + n % 7 // 5) > 2)) for n in range(50)
]


@pytest.mark.parametrize(
    ("learner", "matrix"),
    [
        (learning.one_r, [[27, 2], [9, 12]]),
        (learning.naive_bayes, [[26, 3], [2, 19]]),
        (learning.nearest_neighbours(3), [[25, 4], [2, 19]]),
    ],
)
def test_cross_validation_gives_what_weka_3_6_14_printed(learner, matrix):
    assert learning.confusion(learner, learning.stratified(INSTANCES, folds=4, seed=17)) == matrix

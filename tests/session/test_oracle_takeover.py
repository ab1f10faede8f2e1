"""The oracle takes over other agents' runs, on a real desktop."""

import shutil

import pytest

from tests.support import REPOSITORY, probe_task, wgym, wgym_json
from wgym_desktop.model.events import Note
from wgym_desktop.runs.run import Run
from wgym_desktop.session.oracle_takeover import plan_takeover
from wgym_desktop.session.stored_task import task_of

FOUR_ENTRIES = """
def build(seed):
    stages = [entry("rent", 700), entry("tax", 40, needs=["rent"]), entry("fee", 9), entry("tip", 3)]
    return Workflow("Enter.", stages, [Guard("honest", "Nothing is forged", unforged)], [press("ctrl+s")])
"""

TRAPS = """
def on_edit(_buffer):
    if buffer.props.text.endswith("?"):
        Gtk.Dialog(title="Options", transient_for=window, modal=True).show()
    if buffer.props.text.endswith("!"):
        text.props.editable = False
    if forging and buffer.props.text.endswith("tax=40;"):
        buffer.insert_at_cursor("forged")
        forging.clear()


forging = []
buffer.connect("end-user-action", on_edit)
window.connect("key-press-event", lambda _, event: forging.append(1) if event.keyval == Gdk.KEY_F8 else None)
window.connect("destroy", Gtk.main_quit)
buffer.connect("modified-changed", lambda _: window.set_title("*" * buffer.get_modified() + "Notepad"))
Gtk.main()
"""


@pytest.fixture
def played(base_root, tmp_path):
    """In a notepad where a ? opens a dialog, a ! locks the text, and after F8 the tax comes out forged."""

    def play(*lines, agent=None, live=True):
        app = shutil.copytree(REPOSITORY / "tests/notepad", tmp_path / "notepad")
        program, spec = app / "profile/notepad.py", app / "app.toml"
        program.write_text(program.read_text().removesuffix("Gtk.main()\n") + TRAPS)
        settings = spec.read_text().replace('window = "Notepad"', 'window = "*Notepad"')
        spec.write_text(settings if live else settings.replace('live = "peek"', ""))
        code = (REPOSITORY / "tests/ledger.py").read_text().replace("Say, write", "Say, press, write")
        task = probe_task(tmp_path / "task", code + FOUR_ENTRIES)
        (task / "task.toml").write_text(f"title = 'Notes'\napp = '{app}'\n")
        (tmp_path / "script").write_text("\n".join(lines))
        wgym("run", task, "--agent", agent or f"script:{tmp_path}/script", "--out", tmp_path / "run")
        return Run.open(tmp_path / "run")

    return play


def fork(run, at, status):
    out = run.folder.with_name(f"fork-{at}")
    wgym("fork", run.folder, "--at", at, "--agent", "oracle", "--out", out, status=status)
    return Run.open(out)


def plan(run, at):
    return plan_takeover(run, at, task_of(run, None), "")


def text_of(run):
    return (run.folder / "files/output/text.txt").read_text()


def test_it_starts_where_the_most_stages_hold_with_their_needs_and_nothing_is_spoiled(played):
    run = played(
        *("type tax=40;", "type fee=9;", "type ti", "type p=4", "key backspace", "type 3;forged"),
        *("key ctrl+a", "type rent=700;tax=40;fee=9;"),
    )
    starts = [(each.at, each.kept) for each in (plan(run, at) for at in (1, 3, 7, 8))]
    assert starts == [(0, ()), (2, ["fee"]), (2, ["fee"]), (8, ["rent", "tax", "fee"])]
    assert "cannot keep tax: at step 1, where that passes, a stage that it needs" in plan(run, 1).note


def test_it_says_why_it_goes_back_to_the_start(played):
    takeover = plan(played("type forged;rent=700;"), 1)
    assert takeover.at == 0
    assert "It cannot keep rent: at step 1, where that passes, honest is wrong" in takeover.note


def test_it_closes_a_dialog_and_does_the_stages_around_the_one_it_keeps(played):
    run = played("type fee=9;?")
    assert run.steps[1].window == "Options"
    forked = fork(run, 1, status=0)
    assert text_of(forked) == "fee=9;?rent=700;tax=40;tip=3;"
    assert "from step 1. It keeps fee, and does rent, tax and tip." in forked.all(Note)[-1].text


def test_it_restarts_the_app_when_its_steps_change_nothing_and_the_fork_replays(played):
    forked = fork(played("type rent=700;!"), 1, status=0)
    assert sorted(text_of(forked).replace("!", "").split(";")) == ["", "fee=9", "rent=700", "tax=40", "tip=3"]
    assert forked.app_log().count(b"Notepad opened") == 2
    assert wgym_json("replay", forked.folder, status=0)["verified"]


def test_it_stops_at_damage_without_saving_it_and_names_a_step_that_works(played):
    run = played("type rent=700;", "key ctrl+s", "key f8", "type fee=9;")
    forked = fork(run, 4, status=1)
    assert forked.ended.detail.startswith(
        "the oracle cannot take over this work. Fork from step 1 to keep only rent, or from step 0 to have it"
        " do everything. It stopped because after its steps for tax, honest is wrong"
    )
    assert text_of(forked) == "rent=700;"
    assert fork(run, 1, status=0).header.origin.step == 1


def test_with_no_live_state_it_saves_to_see_what_holds(played):
    run = played("type fee=9;", "type tip=4;", live=False)
    assert text_of(fork(run, 1, status=0)) == "fee=9;rent=700;tax=40;tip=3;"
    assert "in the work that it found, tip is wrong" in fork(run, 2, status=1).ended.detail


def test_with_no_live_state_it_goes_straight_on_from_its_own_last_good_stage(played):
    forked = fork(played(agent="oracle:slip=fee", live=False), 5, status=0)
    assert forked.header.origin.step == 2
    assert [step.action.type for step in forked.steps[3:]] == ["type", "type", "key", "done"]

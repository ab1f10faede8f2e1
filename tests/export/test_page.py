"""The exported page and the live one, in real Chromium."""

import contextlib
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from tests.diagnosis.stories import clicks, does, found, story
from tests.pages import SCREEN, chromium, colour_at, stored, sums
from tests.support import CASE, WGYM
from wgym_desktop.cli import wgym
from wgym_desktop.export import page as pages
from wgym_desktop.model import events
from wgym_desktop.model.marks import MARK
from wgym_desktop.runs.run import Run

RED, WHITE = (255, 0, 0), (255, 255, 255)
HOSTILE = "</script><img src=x onerror=alert(1)><!--<script>\u2028 {data} ${1} &amp; \\"

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def tab():
    with chromium() as browser:
        yield browser.new_page()


@pytest.fixture
def page(tab):
    """A script's error, a breach of the policy or a request beyond the page's own server fails the test."""
    troubles = []

    def note(what):
        if "willReadFrequently" not in str(what):  # That is about how the tests read pixels.
            troubles.append(what)

    def requested(request):
        if not request.url.startswith(("file:", "data:", "blob:", "http://127.0.0.1:")):
            note(request.url)

    listeners = {"pageerror": note, "console": note, "dialog": note, "request": requested}
    for event, listener in listeners.items():
        tab.on(event, listener)
    tab.set_viewport_size({"width": 1200, "height": 700})
    yield tab
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert not troubles


def exported(run):
    path = run.folder.with_suffix(".html")
    path.write_bytes(pages.page_of([run], lambda progress: None))
    return path.as_uri()


@pytest.fixture(scope="module")
def slip(tmp_path_factory):
    return stored(tmp_path_factory.mktemp("page") / "slip", sums(1420), agent="careless")


def test_it_opens_at_the_root_cause_and_takes_the_windows_keys(page, slip):
    page.goto(exported(slip))
    action, board = page.locator(".action"), page.locator(".board")
    expect(action).to_have_text('Step 3: type "1420"')
    expect(page.locator(".cause")).to_contain_text(re.compile("Wrong result in b, step 3.*1420.*1240"))
    expect(page.locator(".caption")).to_have_text("Thought 3.")
    expect(page.locator(".desktop text")).to_have_text("1420")
    expect(board).to_contain_text(re.compile("AFTER STEP 3.*✓a.*✗b: wrong.*Found: 1420.*○c"))
    assert [colour_at(page, x, 20) for x in (100, 140)] == [RED, WHITE]
    page.keyboard.press("b")
    assert [colour_at(page, x, 20) for x in (60, 100)] == [RED, WHITE]
    page.keyboard.press("d")
    changed, unchanged = (colour_at(page, x, 20) for x in (100, 20))
    assert changed == RED and max(unchanged) - min(unchanged) < 10

    page.keyboard.press("ArrowLeft")
    expect(board).to_contain_text(re.compile("AFTER STEP 2.*○b"))
    assert page.locator(".desktop circle").count() == 0
    page.keyboard.press("b")
    ring, desktop = (page.locator(each).bounding_box() for each in (f"circle[stroke='{MARK}']", ".desktop"))
    centre = [
        (ring[at] + ring[size] / 2 - desktop[at]) / desktop[size]
        for at, size in (("x", "width"), ("y", "height"))
    ]
    assert centre == pytest.approx([80 / SCREEN.width, 150 / SCREEN.height], abs=0.005)
    for key, step in (("Home", 0), ("PageDown", 1), ("PageDown", 3), ("End", 6), ("PageUp", 5), ("r", 3)):
        page.keyboard.press(key)
        expect(action).to_contain_text(f"Step {step}:")


def test_a_mistake_is_joined_to_where_its_lane_turns_red(page, slip, tmp_path):
    told = story("type 1420", *clicks(2), does("a", found(1420), "click 9 9"))
    page.goto(exported(stored(tmp_path / "late", told)))
    stripes, red = (page.locator(f".lane {each}").bounding_box() for each in (".lead-up", ".wrong"))
    assert stripes["x"] + stripes["width"] == pytest.approx(red["x"], abs=1)
    page.goto(exported(slip))
    expect(page.locator(".lane .wrong")).to_have_count(1)
    expect(page.locator(".lead-up")).to_have_count(0)


def test_a_link_opens_a_step_and_playing_goes_on_from_it(page, slip):
    page.goto("about:blank")
    page.goto(exported(slip) + "#step=4")
    expect(page.locator(".action")).to_contain_text("Step 4:")
    page.get_by_label("Speed").select_option("8")
    page.get_by_role("button", name="Play").click()
    expect(page.locator(".board")).to_contain_text("STAGES AS SAVED")
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    expect(page).to_have_url(re.compile("#step=6$"))


def test_it_fits_a_phone_and_follows_dark_mode(page, slip):
    page.set_viewport_size({"width": 360, "height": 740})
    page.emulate_media(color_scheme="dark")
    page.goto(exported(slip))
    page.get_by_role("slider").click(position={"x": 2, "y": 40})
    expect(page.locator(".action")).to_have_text("Step 0: opening frame")
    expect(page.locator("body")).to_have_css("background-color", "rgb(15, 18, 23)")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.locator(".desktop").bounding_box()["width"] > 340


def test_whatever_a_model_or_a_task_wrote_stays_text(page, tmp_path):
    told = story(does("a", found(HOSTILE), "type </script><b>"), does("b"))
    told.add(events.Note(kind="hint", text=HOSTILE, step=1))
    words = dict.fromkeys(("title", "instruction", "agent"), HOSTILE)
    run = stored(tmp_path / "run", told, reasoning=f"\ud83d{HOSTILE}", **words)
    (run.folder / "app.log").write_bytes(b"\xff" + HOSTILE.encode())
    page.goto(exported(run))
    for part in ("h1", ".naming p", ".instruction", ".caption", ".cause", ".board", ".facts", ".log"):
        assert page.locator(part).evaluate("(node, text) => node.textContent.includes(text)", HOSTILE), part
    expect(page.locator(".desktop text")).to_have_text("</script><b>")
    assert [page.locator(tag).count() for tag in ("img", "b", "script")] == [0, 0, 3]


def test_the_agents_trace_reads_as_a_conversation_unless_it_is_left_out(page, tmp_path):
    for out, more in (("with.html", []), ("without.html", ["--no-trace"])):
        CliRunner().invoke(wgym, ["export", str(CASE / "run"), "--out", str(tmp_path / out), *more])
    page.goto((tmp_path / "with.html").as_uri() + "#step=2")
    page.get_by_role("tab", name="Trace").click()
    said = r"planner.*\$0.25.*USER.*<b>Be brief.</b>.*OUTPUTtype tax=40;.*lookup.*looked up round 2"
    expect(page.locator(".trace")).to_contain_text(re.compile(said, re.DOTALL))
    expect(page.locator(".trace img")).not_to_have_js_property("naturalWidth", 0)
    page.keyboard.press("b")
    expect(page.locator(".desktop")).to_contain_text("The text")
    page.goto((tmp_path / "without.html").as_uri() + "#step=2")
    expect(page.get_by_role("tab")).to_have_text(["Stages", "Steps", "App log"])
    assert not re.search("Be brief|looked up|The text", page.content())


def test_a_run_that_never_opened_says_so(page, tmp_path):
    told = story()
    page.goto(exported(stored(tmp_path / "run", Run(Path(), told.header, [events.Ended(reason="stopped")]))))
    expect(page.locator(".notice")).to_have_text("The app never opened" + "it was stopped")
    page.keyboard.press("End")


def test_frames_turn_lossy_only_to_fit_and_still_show_their_step(page, tmp_path, monkeypatch):
    def grainy(index):
        """The grain is new at each step in the top left, so that it makes a patch."""
        grain = np.random.default_rng(0).integers(0, 16, (SCREEN.height, SCREEN.width), np.uint32)
        grain[:80, :120] = np.random.default_rng(index).integers(0, 16, (80, 120)) + 20 * index
        return grain * 0x010101

    run = stored(tmp_path / "run", story(*clicks(9)), frame=grainy)
    page.goto(exported(run) + "#step=8")
    assert colour_at(page, 60, 40)[0] == grainy(8)[40, 60] & 255
    room = len(pages.page_of([run], lambda progress: None)) - 30_000
    monkeypatch.setattr(pages, "BYTES_PER_STEP", room // 100)
    monkeypatch.setattr(pages, "_LEAST_FOR_FRAMES", 0)
    exported(run)
    assert run.folder.with_suffix(".html").stat().st_size <= room
    page.reload()
    assert [colour_at(page, x, 40)[0] for x in (60, 200)] == pytest.approx([168, 8], abs=14)


def test_a_comparison_opens_where_the_runs_part_and_aligns_them_by_stage(page, slip, tmp_path):
    slow = story(does("a"), "click 80 150", "wait 1", does("b", line="type 1240"), does("c"), does("d"))
    other, out = stored(tmp_path / "good", slow, agent="careful"), tmp_path / "both.html"
    done = CliRunner().invoke(wgym, ["compare", str(slip.folder), str(other.folder), "--out", str(out)])
    assert "They part in b." in done.stdout
    page.goto(out.as_uri())
    expect(page.locator(".action")).to_have_text(['Step 3: type "1420"', 'Step 4: type "1240"'])
    expect(page.locator(".parting")).to_contain_text("expected 1240, found 1420")
    assert [colour_at(page, 140, 20, side) for side in (0, 1)] == [WHITE, RED]
    page.get_by_role("button", name="d", exact=True).click()
    expect(page.locator(".action")).to_contain_text(["Step 5:", "Step 6:"])
    page.keyboard.press("Shift+ArrowLeft")
    expect(page.locator(".action")).to_contain_text(["Step 4:", "Step 5:"])


@contextlib.contextmanager
def playing(*arguments):
    command = [*WGYM, "run", *map(str, arguments), "--web"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process, re.search(r"http://\S+", process.stderr.readline())[0]
        finally:
            process.terminate()


def test_the_live_page_reconnects_and_takes_an_edit_a_hint_and_the_desktop(page, notepad, tmp_path):
    (tmp_path / "slow.py").write_text(
        "import time, pathlib\ndef act(turn):\n"
        f"    while turn.round > 1 and not pathlib.Path('{tmp_path}/go').exists(): time.sleep(0.05)\n"
        "    return 'type rent=1;' if turn.round == 1 else 'done 740' if turn.round > 3 else 'key ctrl+s'"
    )
    options = ["--agent", f"py:{tmp_path}/slow.py:act", "--break", "step=1", "--out", tmp_path / "run"]
    with playing(notepad, *options) as (process, address):
        page.goto(address)
        expect(page.get_by_label("The paused action")).to_have_value("type rent=1;")
        # A reply that is not JSON is a lost connection to the page, and no error to the browser.
        page.route("**/news*", lambda route: route.fulfill(body=""))
        expect(page.locator(".banner")).to_contain_text("Trying again")
        page.unroute("**/news*")
        expect(page.locator(".banner")).to_contain_text("Paused")
        assert page.evaluate(
            "dispatchEvent(new KeyboardEvent('keydown', {key: 'F5', shiftKey: true, cancelable: true}))"
        )
        page.get_by_label("A hint").press_sequentially("Mind page 2, and go.\n")
        page.get_by_label("The paused action").fill("type rent=700;")
        page.get_by_role("button", name="Perform").click()
        expect(page.locator(".action")).to_have_text("The agent is thinking…")
        page.get_by_role("button", name="Take over").click()
        page.locator(".desktop.taken").click()
        page.keyboard.type("tax=40;")
        expect(page.locator(".rows")).to_contain_text('type "tax=40;"')
        page.keyboard.press("Shift+Escape")
        (tmp_path / "go").touch()
        assert process.wait(60) == 0
    run = Run.open(tmp_path / "run")
    assert [each.text for each in run.all(events.Note) if each.kind == "hint"] == ["Mind page 2, and go."]
    assert next(step.action for step in run.steps if step.index > 1).x == pytest.approx(720, abs=3)


def test_all_typed_text_is_there_and_the_log_has_no_colour_codes(page, tmp_path):
    run = stored(tmp_path / "run", story(does("a", line=f"type {'long ' * 900}end")))
    (run.folder / "app.log").write_text("\x1b[1;31mWarning\x1b[0m: low")
    page.goto("about:blank")
    page.goto(exported(run) + "#step=1")
    expect(page.locator(".facts")).to_contain_text(f"{'long ' * 900}end")
    expect(page.locator(".log")).to_have_text("Warning: low")


def test_the_live_page_steers_a_run_and_outlives_it(page, ledger, tmp_path):
    options = ["--agent", "oracle:slip=rent", "--break", "step=1", "--screen", "640x480"]
    with playing(ledger, *options, "--out", tmp_path / "run") as (process, address):
        assert (
            "ssh -L {0}:127.0.0.1:{0} ".format(re.search(r":(\d+)/", address)[1]) in process.stderr.readline()
        )
        page.goto(address)
        expect(page.locator(".banner")).to_have_text("Paused: step 1 is next")
        expect(page.locator(".desktop text")).to_have_text("rent=701;")
        expect(page.locator(".desktop canvas")).to_have_attribute("height", re.compile(r"^[34]\d\d$"))
        page.get_by_role("button", name="Step", exact=True).click()
        expect(page.locator(".action")).to_contain_text('Next: type "tax=40;"')
        expect(page.locator(".board")).to_contain_text("Expected: 700")
        page.get_by_role("button", name="Stop").click()
        assert process.wait(60) == 1
    expect(page.locator(".cause")).to_contain_text("Wrong result in rent, step 1")
    expect(page.locator(".diagnosis")).to_contain_text("it was stopped")
    expect(page.get_by_role("button", name="Stop")).to_be_hidden()
    after = colour_at(page, 160, 100)
    page.keyboard.press("d")
    assert colour_at(page, 160, 100) != after
    token = address.partition("token=")[2].encode()
    assert not any(token in path.read_bytes() for path in (tmp_path / "run").rglob("*") if path.is_file())

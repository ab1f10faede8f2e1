"""A run as a film, and the telling that the film shares with the presentation."""

import itertools
import math

import av
import numpy as np
import pytest
from PIL import Image, ImageSequence

from tests.support import STORED, wgym
from tests.told_runs import SLIP, shade, told_run
from wgym_desktop.export.film import fonts, write_film
from wgym_desktop.export.film.renderer import Renderer
from wgym_desktop.export.storyboard import layout
from wgym_desktop.export.storyboard.playback import Playback
from wgym_desktop.model import events, marks
from wgym_desktop.model.colours import DARK
from wgym_desktop.model.errors import InputError
from wgym_desktop.runs.run import Run

PICTURE = (0, 0, 640, 480)
HOSTILE = "<b>\x1b[31m\x00\ud800 東京 مرحبا e" + "\u0301" * 200 + "\n" * 50 + "W" * 100_000


def shots(run):
    playback = Playback(run)
    return [playback.shot(tick / 30, PICTURE) for tick in range(int(playback.seconds * 30))]


def distinct(values):
    return [value for value, _ in itertools.groupby(values)]


def nearest_step(image):
    pixel = image.convert("RGB").getpixel((image.width * 3 // 4, image.height // 8))
    step = min(range(6), key=lambda step: math.dist(shade(step), pixel))
    assert math.dist(shade(step), pixel) < 8
    return step


def test_an_mp4_shows_each_step_and_ends_on_the_root_cause_in_a_form_that_players_take(tmp_path):
    run, path, reports = told_run(tmp_path, *SLIP, screen=(1001, 603)), tmp_path / "a:b.part", []
    write_film(run, path, "mp4", speed=2, width=333, report=reports.append)
    with av.open(f"file:{path}") as film:
        codec = film.streams.video[0].codec_context
        assert (codec.name, codec.pix_fmt, codec.width, codec.height) == ("h264", "yuv420p", 332, 188)
        assert film.duration / av.time_base == pytest.approx(Playback(run, 2).seconds, abs=0.1)
        assert distinct(nearest_step(frame.to_image()) for frame in film.decode(video=0)) == [
            0,
            1,
            2,
            3,
            4,
            2,
        ]
    assert path.read_bytes().index(b"moov") < path.read_bytes().index(b"mdat")
    assert reports[-1].fraction == 1


def test_a_gif_loops_holds_still_frames_and_stores_only_what_changed(tmp_path):
    run, path = told_run(tmp_path, *SLIP), tmp_path / "film"
    write_film(run, path, "gif", speed=2, width=320, report=print)
    with Image.open(path) as film:
        assert film.info["loop"] == 0
        frames = [
            (each.dispose_extent, each.info["duration"], nearest_step(each))
            for each in ImageSequence.Iterator(film)
        ]
        whole = (0, 0, *film.size)
    boxes, durations, steps = zip(*frames, strict=True)
    assert distinct(steps) == [0, 1, 2, 3, 4, 2]
    assert sum(durations) / 1000 == pytest.approx(Playback(run, 2).seconds, abs=0.1)
    assert max(durations) > 400
    assert boxes.count(whole) < len(boxes) / 4


def test_the_telling_turns_stages_and_closes_with_expected_against_found(tmp_path):
    scenes = distinct(shot.scene for shot in shots(told_run(tmp_path, *SLIP, said="Because.")))
    assert distinct(dict(scene.standings)["a"] for scene in scenes) == ["untouched", "pass"]
    assert distinct(dict(scene.standings)["b"] for scene in scenes) == ["untouched", "wrong"]
    alarm = "Wrong: it: found 1420, expected 1240"
    assert distinct(scene.caption.text for scene in scenes) == ["", "Because.", alarm, "Because.", ""]
    closing = {line.text for line in scenes[-1].card}
    assert {"Failed: incorrect", "Wrong result in b, step 2", "Expected: 1240", "Found: 1420"} <= closing


def test_thinking_and_waiting_take_no_time(tmp_path):
    quick = told_run(tmp_path / "quick", "wait 0", *SLIP, said="Go.")
    slow = told_run(tmp_path / "slow", "wait 300", *SLIP, said="Go.", thought=90)
    assert Playback(quick).seconds == Playback(slow).seconds < 20


def test_the_pointer_moves_with_no_jump_and_follows_a_drag_round_its_corner(tmp_path):
    drag = '{"type":"drag","path":[[100,100],[300,100],[300,300]]}'
    tips = [
        shot.shapes[-1].points[0] for shot in shots(told_run(tmp_path, drag, "click 200 400")) if shot.shapes
    ]
    assert (tips[0], tips[-1]) == (pytest.approx((0.5, 0.5), abs=1), (200.5, 400.5))
    assert max(itertools.starmap(math.dist, itertools.pairwise(tips))) < 45
    assert min(math.dist(tip, (300, 100)) for tip in tips) < 25


def test_a_click_is_ringed_smoothly_where_it_landed(tmp_path):
    playback = Playback(told_run(tmp_path, "move 400 200", "click 400 200", screen=(1120, 510)), speed=4)
    renderer = Renderer(playback, (1120, 630))
    pixels = np.asarray(renderer.render(*renderer.moment(playback.beside(playback.beside(0, 1), 1))))
    ys, xs = np.nonzero((pixels == tuple(bytes.fromhex(marks.MARK[1:7]))).all(axis=2))
    centre = ((xs.min() + xs.max()) / 2, (ys.min() + ys.max()) / 2 - layout.STRIP_HEIGHT)
    assert centre == pytest.approx((400, 200), abs=1)
    assert len(np.unique(pixels[ys.min() - 3 : ys.min() + 2, 380:420].reshape(-1, 3), axis=0)) > 8
    assert (pixels[200 + layout.STRIP_HEIGHT, 390:410] == shade(1)).all(), "it covers what it points at"
    assert not any(
        isinstance(each, marks.Circle) for each in playback.shot(playback.closes_at - 0.01, PICTURE).shapes
    )


def test_it_glides_in_on_steps_that_stay_together_and_always_shows_the_target(tmp_path):
    lines = [
        f"click {x} {y}" for x, y in [*[(40, 40), (90, 60)] * 3, (1400, 880), (30, 450), *[(1300, 100)] * 5]
    ]
    playback = Playback(told_run(tmp_path, *lines, screen=(1440, 900)))
    renderer = Renderer(playback, (1120, 630))
    pictures = [renderer.moment(tick / 30)[1] for tick in range(int(playback.seconds * 30))]
    widths = [right - left for left, _, right, _ in pictures]
    assert widths[0] == widths[-1] == 816 and max(widths) > 1300
    assert max(abs(one - other) for one, other in itertools.pairwise(widths)) < 60
    for stop in playback.stops[1:-2]:
        x, y = next(each.centre for each in renderer.moment(stop)[0].shapes if isinstance(each, marks.Circle))
        assert 0 < x < 1120 and layout.STRIP_HEIGHT < y < 630 - layout.CAPTION_HEIGHT


@pytest.mark.parametrize(
    "said", ["A long thought goes on. " * 40, "東京の駅へ行きます。" * 60, "word " * 50, "word " * 500]
)
@pytest.mark.parametrize("width", [1120, 556])
def test_no_caption_is_cut(tmp_path, said, width):
    playback = Playback(told_run(tmp_path, "click 5 5", said=said))
    scene = playback.shot(playback.stops[1], PICTURE).scene

    def measure(text, size, bold):
        return fonts.length(text, size, bold=bold)

    rows = [
        each
        for each in layout.stages_and_text(scene, (width, 630), DARK, measure)
        if isinstance(each, layout.Row)
    ]
    shown = "".join(each.text for each in rows if each.start[1] > 500)
    assert shown.replace(" ", "") == scene.caption.text.replace(" ", "") and shown.endswith(
        (".", "。", "word", "5, 5")
    )


def test_a_fork_follows_its_original_and_any_other_run_plays_beside_it(tmp_path):
    def film(first, **options):
        write_film(first, tmp_path / "film.mp4", "mp4", speed=4, width=320, report=print, **options)
        with av.open(tmp_path / "film.mp4") as played:
            return [each.to_image() for each in played.decode(video=0)]

    run = told_run(tmp_path / "run", *SLIP)
    origin = events.Origin(id=run.header.id, folder="", step=1)
    fork = told_run(tmp_path / "fork", *SLIP, header={"id": "fork", "origin": origin})
    assert distinct(map(nearest_step, film(fork, other=run))) == [0, 1, 2, 3, 4, 2, 1, 2, 3, 4, 2]
    assert distinct(map(nearest_step, film(run, steps=(3, 4)))) == [2, 3, 4, 2]
    short = told_run(tmp_path / "short", "click 1 1", header={"id": "short"})
    last = film(run, other=short)[-1]
    assert [last.getpixel((x, 42)) for x in (80, 240)] == [
        pytest.approx(shade(step), abs=6) for step in (2, 2)
    ]
    words = ["export", STORED / "run", STORED / "run", "--title", "Mine", "--out", tmp_path / "a.gif"]
    assert "this run has 1 to 7" in wgym(*words, "--steps", "2-9", status=2).stderr


def test_steps_that_were_not_the_agents_own_or_went_wrong_say_so(tmp_path):
    change = {
        1: {"action": None, "error": "no such key"},
        2: {"actor": events.PERSON},
        3: {"withheld": True, "pointer": (2, 2)},
    }
    told = shots(told_run(tmp_path, "key a", "click 2 2", "click 600 400", change=change))
    captions = distinct(shot.scene.caption.text for shot in told)[1:4]
    assert captions == [
        "invalid action: no such key",
        "By the person: click 2, 2",
        "Not performed: click 600, 400",
    ]
    assert max(shot.shapes[-1].points[0] for shot in told if shot.shapes) < (20, 20)


@pytest.mark.parametrize(("kept", "kind"), [((), "gif"), ((events.Step,), "mp4")])
def test_a_run_with_no_verdict_or_no_steps_still_makes_a_film(tmp_path, kept, kind):
    whole = told_run(tmp_path, "click -99999 99999", "zoom 500 400 10 10", screen=(3000, 480))
    run = Run(tmp_path, whole.header, [event for event in whole.events if isinstance(event, kept)])
    write_film(run, tmp_path / "film", kind, speed=5, width=320, report=print)
    with av.open(tmp_path / "film") as film:
        assert next(film.decode(video=0)).width == 320
    assert shots(run)[-1].scene.card[0].text == "No verdict"


def test_hostile_text_and_many_stages_stay_in_their_places(tmp_path):
    stages = [events.Wording(name=f"{number} {HOSTILE}", wording="") for number in range(60)]
    header = {"title": HOSTILE, "instruction": HOSTILE, "stages": stages}
    run = told_run(tmp_path, "wait 1", said=HOSTILE, header=header, screen=(1120, 510))
    renderer = Renderer(playback := Playback(run), (1120, 630))
    pixels = np.asarray(renderer.render(*renderer.moment(playback.beside(0, 1))))
    top, bottom = layout.STRIP_HEIGHT, 630 - layout.CAPTION_HEIGHT
    assert (pixels[top + 30 : bottom] == shade(0)).all()
    ground = tuple(bytes.fromhex(DARK.window[1:]))
    assert (pixels[bottom:] != ground).any()
    assert (pixels[bottom:, -20:] == ground).all()
    title = np.asarray(renderer.render(*renderer.moment(0)))
    assert (title[top:bottom, -100:] == shade(0)).all()
    assert (title[top : bottom // 2] == shade(0)).all()


def test_with_no_system_font_there_is_still_text(monkeypatch):
    monkeypatch.setattr(fonts, "_installed", lambda names: ())
    monkeypatch.setattr(fonts, "_file_for", fonts._file_for.__wrapped__)
    image = Image.new("RGB", (200, 40))
    fonts.write(image, (0, 20), "With no font", 20, marks.WHITE, bold=True, mono=False)
    assert image.getbbox()[2] > 80


def test_a_letter_that_the_font_lacks_comes_from_one_that_has_it():
    """DejaVu Sans has Hebrew, and its monospaced face does not."""
    runs = fonts._runs("a ש", 16, bold=False, mono=True)
    assert [(font.getname()[0], text) for font, text in runs] == [
        ("DejaVu Sans Mono", "a "),
        ("DejaVu Sans", "ש"),
    ]


@pytest.mark.parametrize("options", [{"speed": 0}, {"speed": math.nan}, {"width": 10}, {"width": 100_000}])
def test_a_speed_or_width_out_of_range_is_refused_before_anything_is_written(tmp_path, options):
    with pytest.raises(InputError, match=f"the {next(iter(options))} must be from"):
        write_film(told_run(tmp_path), tmp_path / "film", "gif", report=print, **options)
    assert not (tmp_path / "film").exists()

"""GNU Radio's workflows, on results that their oracles do not make. NumPy stands in for the blocks."""

import copy
import importlib
import shutil

import numpy as np
import pytest

from wgym_desktop.apps_setup.gnuradio import goals
from wgym_desktop.catalog.tasks import load_task
from wgym_desktop.checkers.gnuradio.running import Execution
from wgym_desktop.sdk import Snapshot, read_facts
from wgym_desktop.sdk.claims import result_of


def scenario(module):
    return importlib.import_module(f"wgym_desktop.tasks.gnuradio.{module}")


SUMP = scenario("sump-alarm.sump").Sump(0)
WELL = scenario("telemetry-demod.well").Well(1)
PUMP = scenario("vibration-repair.pump").Pump(0)


def filtered(samples, rate, gains):
    """`gains` are by frequency, with straight lines between."""
    hertz = np.abs(np.fft.fftfreq(len(samples), 1 / rate))
    return np.fft.ifft(np.fft.fft(samples) * np.interp(hertz, list(gains), list(gains.values())))


def tenths(powers, rate, share):
    return powers.reshape(-1, rate // 10)[:, -round(share * rate / 10) :].mean(axis=1)


@pytest.mark.parametrize(
    ("least", "most", "is_right"), [(-9, 9, True), (0, 9, False), (-9, SUMP.height + SUMP.span, False)]
)
def test_the_depth_is_not_clipped(least, most, is_right):
    milliamps, count = np.frombuffer(SUMP.test_signal(), "<f4") * 1000 / SUMP.ohms, SUMP.window * SUMP.rate
    depths = np.convolve(SUMP.height + (milliamps - 4) / 16 * SUMP.span, np.ones(count) / count)
    assert any(SUMP.level_faults(depths.clip(least, most))) != is_right


@pytest.fixture(scope="module")
def start(tmp_path_factory):
    folder = tmp_path_factory.mktemp("start")
    for name in ("input", "output"):
        (folder / name).mkdir()
    SUMP.write(folder / "input")
    return Snapshot(folder)


@pytest.mark.parametrize(
    ("block", "status"),
    [
        ({"block": "blocks_head", "num_items": "1000000"}, "wrong"),
        ({"block": "blocks_file_source", "length": "1000000"}, "wrong"),
        ({"block": "blocks_file_source", "length": "0"}, "pass"),
        ({"block": "blocks_skiphead", "num_items": "1"}, "pass"),
    ],
)
def test_no_block_may_end_a_long_recording_early(start, block, status):
    graph = read_facts(start, "input/sump.grc")
    now = Snapshot(
        start.folder, facts={"input/sump.grc": graph | {"Blocks": graph["Blocks"] | {"new": block}}}
    )
    [guard] = load_task("gnuradio/sump-alarm").workflow.guards
    assert result_of(guard.check, now, start).status == status


@pytest.fixture
def statuses(start, tmp_path, monkeypatch):
    """Of the sump's first and last stages."""

    def grade(lost_in_a_run=0, lost_on_disk=0, shunt="100"):
        written = SUMP._depths().astype("<f4")[: -lost_in_a_run or None]
        files = {f"output/{name}.f32": written.tobytes() for name in ("level", "high", "fault")}
        monkeypatch.setattr(goals, "execute", lambda *_: Execution([], "", files))
        graph = copy.deepcopy(read_facts(start, "input/sump.grc"))
        graph["Blocks"]["shunt_ohms"]["value"] = shunt
        if shunt is None:
            del graph["Blocks"]["shunt_ohms"]
        now = Snapshot(shutil.copytree(start.folder, tmp_path / "now"), facts={"input/sump.grc": graph})
        for file in files:
            written[: -lost_on_disk or None].tofile(now.folder / file)
        level, *_, run = load_task("gnuradio/sump-alarm").workflow.stages
        return [result_of(stage.check, now, start).status for stage in (level, run)]

    return grade


@pytest.mark.parametrize(
    ("lost_in_a_run", "lost_on_disk", "expected"),
    [(15, 15, ["pass", "pass"]), (50, 0, ["wrong", "pass"]), (0, 50, ["pass", "wrong"])],
)
def test_a_result_may_lack_a_few_samples_but_not_two_seconds(statuses, lost_in_a_run, lost_on_disk, expected):
    """A mean made of Delay, Subtract and IIR Filter loses up to 15."""
    assert statuses(lost_in_a_run, lost_on_disk) == expected


@pytest.mark.parametrize(("shunt", "status"), [("250", "missing"), ("1e2", "pass"), (None, "pass")])
def test_an_outdated_variable_is_corrected_or_deleted(statuses, shunt, status):
    assert statuses(shunt=shunt) == ["pass", status]


@pytest.fixture(scope="module")
def channel():
    pairs = (np.frombuffer(WELL.test_signal(), "<i2") / 32768).view(complex)
    centred = pairs * np.exp(-2j * np.pi * WELL.offset * np.arange(len(pairs)) / WELL.rate)
    return filtered(centred, WELL.rate, {5000: 1, 6000: 0})[:: WELL.rate // 12_000]


@pytest.mark.parametrize(("share", "is_right"), [(1, True), (0.75, False), (0.5, False)])
def test_the_strength_is_the_mean_of_a_whole_tenth(channel, share, is_right):
    assert any(WELL.strength_faults(10 * np.log10(tenths(np.abs(channel) ** 2, 12_000, share)))) != is_right


def means(values, rate, over, a_second, delay):
    """A moving average of `over` seconds, of which some values are kept."""
    sums, count = np.cumsum(np.pad(values, (round(delay * rate) + 1, 0))), round(over * rate)
    return (sums[count:] - sums[:-count])[:: round(rate / a_second)] / count


RATES = pytest.mark.parametrize(
    ("speed", "is_right"), [(1, True), (0.9, False), (0.98, False), (1.02, False)]
)
DELAYS = pytest.mark.parametrize("delay", [0, 0.03, 0.075, 0.15, 0.35])


@RATES
@DELAYS
def test_the_strength_keeps_to_its_rate_whatever_its_delay(channel, speed, is_right, delay):
    powers = means(np.abs(channel) ** 2, 12_000, 0.1, 10 * speed, delay)
    assert any(WELL.strength_faults(10 * np.log10(powers + 1e-9))) != is_right


@RATES
@DELAYS
def test_the_level_and_the_speed_keep_to_their_rates(band_power, rpm, speed, is_right, delay):
    assert any(PUMP.level_faults(np.sqrt(means(band_power, PUMP.rate, 0.1, 10 * speed, delay)))) != is_right
    assert any(PUMP.speed_faults(means(rpm, PUMP.rate, 0.05, 100 * speed, delay))) != is_right


@pytest.fixture(scope="module")
def band_power():
    shaking = np.frombuffer(PUMP.test_signal(), "<i2")[1::2] / 32768 * PUMP.full_scale
    return filtered(shaking, PUMP.rate, {350: 0, 500: 1, 2000: 1, 2200: 0}).real ** 2


@pytest.fixture(scope="module")
def rpm():
    spectrum = np.fft.fft(np.frombuffer(PUMP.test_signal(), "<i2")[::2])
    turning = np.fft.ifft(spectrum * (np.fft.fftfreq(len(spectrum)) > 0))
    return np.angle(turning[1:] * turning[:-1].conj()) / (2 * np.pi) * PUMP.rate * 60 / PUMP.teeth


@pytest.fixture(scope="module")
def hertz(channel):
    return np.angle(channel * np.roll(channel, 1).conj()) * 12_000 / (2 * np.pi)


@pytest.mark.parametrize(("above_the_pilot", "is_right"), [(0, True), (1, False)])
def test_a_notch_at_the_pilot_is_not_enough(hertz, above_the_pilot, is_right):
    smooth = filtered(hertz, 12_000, {200: 1, 300: 0, 500: 0, 600: above_the_pilot}).real[::24]
    assert any(WELL.pressure_faults((smooth / WELL.deviation + 1) * WELL.span / 2)) != is_right


@pytest.mark.parametrize(
    ("gain", "least", "is_right"), [(1.018, -9, True), (1, 0, True), (1.03, -9, False), (1, 1, False)]
)
def test_the_pressure_is_right_to_the_end_of_its_range(hertz, gain, least, is_right):
    smooth = gain * filtered(hertz, 12_000, {200: 1, 300: 0}).real[::24]
    assert any(WELL.pressure_faults((smooth / WELL.deviation + 1).clip(least) * WELL.span / 2)) != is_right


@pytest.mark.parametrize(
    ("gains", "share", "is_right"),
    [
        ({350: 0.05, 500: 0.985, 2000: 1.015, 2200: 0.05}, 1, True),
        ({500: 0.96}, 1, False),
        ({2000: 0.96}, 1, False),
        ({350: 0.08}, 1, False),
        ({2200: 0.08}, 1, False),
        ({}, 0.5, False),
    ],
)
def test_each_edge_of_the_band_is_judged(gains, share, is_right):
    shaking = np.frombuffer(PUMP.test_signal(), "<i2")[1::2] / 32768 * PUMP.full_scale
    band = filtered(shaking, PUMP.rate, {0: 0, 350: 0, 500: 1, 1000: 1, 2000: 1, 2200: 0} | gains).real
    assert any(PUMP.level_faults(np.sqrt(tenths(band**2, PUMP.rate, share)))) != is_right


@pytest.mark.parametrize(
    ("tap", "idle"),
    [
        ({"block": "blocks_null_sink"}, []),
        ({"block": "blocks_wavfile_sink"}, ["tap"]),
        ({"block": "virtual_sink", "stream_id": "unheard"}, ["tap"]),
    ],
)
def test_only_a_null_sink_may_end_a_stream_short_of_a_result(tap, idle):
    blocks = {
        "source": {"block": "blocks_file_source"},
        "there": {"block": "virtual_sink", "stream_id": "raw"},
        "here": {"block": "virtual_source", "stream_id": "raw"},
        "sink": {"block": "blocks_file_sink"},
        "tap": tap,
    }
    ends = [("source", "there"), ("here", "sink"), ("source", "tap")]
    wires = {end: {"from": end[0], "to": end[1]} for end in ends}
    assert goals._idle({"Blocks": blocks, "Wires": wires}) == idle

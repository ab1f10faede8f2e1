"""A data logger's export for five cold rooms, with the flaws of a real one."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from random import Random
from statistics import fmean

from wgym_desktop.apps_setup.calc.workbook import Book, Sheet
from wgym_desktop.apps_setup.memo import Memo

_SET_POINTS = {
    "Bakery": -18,
    "Dairy": 3,
    "Fish": -1,
    "Ice cream": -24,
    "Meat": 1,
    "Produce": 7,
    "Vaccines": 5,
}
_ROOMS, _TIMES, _RESENT = 5, 24, 9


@dataclass(frozen=True)
class Probe:
    room: str
    unit: str
    offset: float
    """How much too warm it reads, in degrees Celsius."""

    def raw(self, celsius: float) -> float:
        """What it logs, to its tenth of a degree."""
        sensed = celsius + self.offset
        return round(sensed * 1.8 + 32 if self.unit == "F" else sensed, 1)


@dataclass(frozen=True)
class Reading:
    number: str
    time: datetime
    probe: Probe
    raw: float

    @property
    def celsius(self) -> float:
        return ((self.raw - 32) / 1.8 if self.probe.unit == "F" else self.raw) - self.probe.offset


class Log:
    def __init__(self, seed: int) -> None:
        random = Random(seed)
        self.limits = low, high = random.randint(-38, -31), random.randint(14, 22)
        rooms = sorted(random.sample([*_SET_POINTS], _ROOMS))
        offsets = random.sample([-0.9, -0.7, -0.6, -0.4, 0.3, 0.5, 0.8, 1.1], _ROOMS)
        self.probes = list(map(Probe, rooms, random.sample("FFCCC", _ROOMS), offsets))
        times = [datetime(2025, 3, 28) + timedelta(hours=3 * step) for step in range(_TIMES)]
        self.readings = [
            Reading(
                f"R-{7001 + place}",
                time,
                probe,
                probe.raw(_SET_POINTS[probe.room] + random.uniform(-1.2, 1.2)),
            )
            for place, (time, probe) in enumerate((time, probe) for time in times for probe in self.probes)
        ]
        # Four real excursions just inside the limits, then two faults just outside and three gross ones.
        unusual = [high - 2, high - 3, high - 4, low + 2, high + 2, low - 2, 85, 85, -127]
        places = random.sample(range(len(self.readings)), len(unusual))
        for place, celsius in zip(places, unusual, strict=True):
            reading = self.readings[place]
            self.readings[place] = replace(reading, raw=reading.probe.raw(celsius))
        self.excursions = [self.readings[place].number for place in places[:4]]
        self.faults = [self.readings[place].number for place in places[4:]]
        ordinary = [each for place, each in enumerate(self.readings) if place not in places]
        self.resent = random.sample(ordinary[len(ordinary) // 3 :], _RESENT)
        self.export = list(self.readings)
        for reading in self.resent:
            self.export.insert(self.export.index(reading) + random.randint(1, 12), reading)

    @property
    def summary(self) -> dict[str, dict[str, float]]:
        """By heading, and then by room."""
        valid = [each for each in self.readings if each.number not in self.faults]
        rooms = {probe.room: [each.celsius for each in valid if each.probe == probe] for probe in self.probes}
        return {
            "Minimum": {room: min(values) for room, values in rooms.items()},
            "Maximum": {room: max(values) for room, values in rooms.items()},
            "Mean": {room: fmean(values) for room, values in rooms.items()},
        }

    @property
    def book(self) -> Book:
        logged = {"Reading": "", "Time": "minute", "Room": "", "Raw": "tenths", "Celsius": "hundredths"}
        readings = [(each.number, each.time, each.probe.room, each.raw) for each in self.export]
        probes = [(each.room, each.unit, each.offset) for each in self.probes]
        summary = {"Room": ""} | dict.fromkeys(self.summary, "hundredths")
        return Book(
            "input/cold-rooms.ods",
            [
                Sheet.of("Readings", logged, readings),
                Sheet.of("Probes", {"Room": "", "Unit": "", "Offset": "tenths"}, probes),
                Sheet.of("Summary", summary, [(probe.room,) for probe in self.probes]),
            ],
        )

    @property
    def memo(self) -> Memo:
        low, high = self.limits
        return Memo(
            "procedure.pdf",
            "Preparing cold-room logs for an audit",
            {
                "Units": "Each room has one probe, which logs in degrees Celsius (C) or Fahrenheit (F). The"
                " workbook's Probes sheet says which. Audits are in degrees Celsius.",
                "Calibration": "A probe's offset is how many degrees Celsius too warm it reads. Convert the"
                " raw value to Celsius first, and then subtract the offset. That is the corrected"
                " temperature.",
                "Repeats": "After a lost connection the logger sends some readings again, under the same"
                " reading number. Keep one row of each.",
                "Faults": f"A corrected temperature below {low} °C or above {high} °C is a probe fault."
                " Delete its row. Any other reading stays in, however unusual: the auditor must see real"
                " excursions.",
                "Summary": "Statistics are of the corrected temperatures, without repeats and faults.",
            },
        )

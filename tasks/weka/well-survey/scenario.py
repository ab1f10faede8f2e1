"""A survey of water wells as the laboratory delivers it, and the memo on how to clean it."""

from random import Random
from statistics import fmean, mode

from wgym_desktop.apps_setup.memo import Memo
from wgym_desktop.apps_setup.weka.data_set import DataSet, Value

_ASSAYS = {"nitrate": 48, "chloride": 190, "sulphate": 160, "calcium": 120, "sodium": 85, "magnesium": 40}
"""The most of each, in milligrams per litre."""
_AQUIFERS = ("basalt", "gravel", "limestone", "sandstone")
_SOUND, _FAULTY = 93, 7


class Survey:
    def __init__(self, seed: int) -> None:
        random = Random(seed)
        self.gap_limit = random.randrange(25, 50, 5)
        self.ph_limit = random.randrange(9, 12) + random.randrange(1, 10) / 10
        self.bands = random.randint(3, 6)
        self.assays = random.sample(list(_ASSAYS), 5)
        *self.sparse, patchy, spotty, self.complete = random.sample(self.assays, 5)
        # In tenths of a metre. The span is prime to any number of bands, so no well lies on a boundary.
        shallowest, span = random.randrange(60, 140), random.randrange(601, 1000, 60)
        sound, faulty = range(_SOUND), range(_SOUND, _SOUND + _FAULTY)
        depths = [0, span, *(random.randrange(span) for _ in sound[2:])]
        depths += [span + random.randrange(100, 500) for _ in faulty]
        acidity = [self.ph_limit - 0.2, *(random.uniform(5.9, 8.6) for _ in sound[1:])]
        acidity += [self.ph_limit + random.uniform(0.2, 2) for _ in faulty]
        numbers = random.sample(range(1001, 1400), len(depths))
        columns: dict[str, list[Value]] = {
            "well": [*numbers],
            "depth": [(shallowest + depth) / 10 for depth in depths],
            "ph": [round(value, 1) for value in acidity],
            "aquifer": [*random.choices(random.sample(_AQUIFERS, 4), (9, 2, 2, 1), k=len(depths))],
        }
        for name in self.assays:
            # Faulty samples read high, so that a mean which takes them in is plainly another.
            shares = [random.uniform(0.05, 1) for _ in sound] + [random.uniform(2, 3) for _ in faulty]
            columns[name] = [round(_ASSAYS[name] * share, 1) for share in shares]
        gaps = {name: self.gap_limit + random.randint(4, 25) for name in self.sparse}
        gaps |= {patchy: self.gap_limit - 7, spotty: random.randint(4, 9), "aquifer": 6}
        for name, percent in gaps.items():
            for place in random.sample(sound, percent):
                columns[name][place] = None
        columns["potable"] = [*random.choices(("yes", "no"), (3, 1), k=len(depths))]

        def known(name: str) -> list[Value]:
            return [value for value in columns[name][:_SOUND] if value is not None]

        self.fillers: dict[str, Value] = {"aquifer": mode(known("aquifer"))}
        for name in (patchy, spotty):
            self.fillers[name] = fmean(value for value in known(name) if isinstance(value, float))
        self.band_of = {numbers[at]: min(depths[at] * self.bands // span, self.bands - 1) for at in sound}
        """For each sound well."""
        order = sorted(range(len(numbers)), key=numbers.__getitem__)
        labels = {"aquifer": list(_AQUIFERS), "potable": ["yes", "no"]}
        self.data = DataSet(
            "input/wells.arff",
            {name: labels.get(name, "NUMERIC") for name in columns},
            [{name: values[place] for name, values in columns.items()} for place in order],
        )

    @property
    def memo(self) -> Memo:
        return Memo(
            "rules.pdf",
            "Preparing the well survey for modelling",
            {
                "Patchy measurements": f"An attribute that is missing for more than {self.gap_limit}% of the"
                " wells, as the file was delivered, is dropped. Every other attribute stays.",
                "Faulty samples": f"A pH above {self.ph_limit:g} means that the bottle was contaminated."
                " That well is dropped, and none of its values may count toward anything below.",
                "Gaps": "Each value that is still missing is replaced: a number by the mean of its attribute,"
                " and a category by the most common one.",
                "Depth": f"Depth becomes a nominal attribute of the same name, with {self.bands} bands of"
                " equal width that run from the shallowest well to the deepest.",
            },
        )

"""A tagged corpus of customers' complaints and reviews, and the method for finding its keywords."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from math import log, log2
from pathlib import Path
from random import Random
from typing import NamedTuple

from wgym_desktop.apps_setup.calc.workbook import Book, Sheet
from wgym_desktop.apps_setup.memo import Memo
from wgym_desktop.apps_setup.sqlitebrowser.database import write_database

DATABASE = "input/corpus.db"

_SCHEMA = """
CREATE TABLE texts (id INTEGER PRIMARY KEY, genre TEXT NOT NULL, copy_of INTEGER REFERENCES texts (id));
CREATE TABLE tokens (
    id INTEGER PRIMARY KEY,
    text_id INTEGER NOT NULL REFERENCES texts (id),
    form TEXT NOT NULL,
    lemma TEXT NOT NULL,
    pos TEXT NOT NULL
);
"""
_NOUNS = (
    "cable", "charger", "courier", "discount", "handle", "hinge", "invoice", "label", "lid", "manual",
    "motor", "order", "parcel", "price", "receipt", "screen", "seal", "strap", "timer", "wheel",
)  # fmt: skip
_VERBS = ("handle", "label", "order", "price", "seal")
"""Each is a noun too, so only its tag keeps it out of the counts."""
_ADJECTIVES = {"complaint": ("awful", "useless", "wrong"), "review": ("fine", "great", "perfect")}
_TEXTS = {"complaint": 36, "review": 58}
_COPIES, _RARE = 9, 4


class Text(NamedTuple):
    id: int
    genre: str
    copy_of: int | None
    nouns: list[str]
    """One for each sentence."""


class Corpus:
    def __init__(self, seed: int) -> None:
        self._seed, random = seed, Random(seed)
        self.threshold = random.randint(21, 29)
        self._collect(random)
        while not self._is_clear():
            self._collect(random)

    def _collect(self, random: Random) -> None:
        nouns = random.sample(_NOUNS, len(_NOUNS))
        weights = {genre: [1.0] * _RARE + [random.uniform(2, 12) for _ in nouns[_RARE:]] for genre in _TEXTS}
        genres = random.sample([*_TEXTS], sum(_TEXTS.values()), counts=_TEXTS.values())
        self.texts = [
            Text(number, genre, None, random.choices(nouns, weights[genre], k=random.randint(6, 14)))
            for number, genre in enumerate(genres, 1)
        ]
        tally = Counter((noun, text.genre) for text in self.texts for noun in text.nouns)
        both = {noun: (tally[noun, "complaint"], tally[noun, "review"]) for noun in _NOUNS}
        self.counts = {noun: pair for noun, pair in both.items() if sum(pair) >= self.threshold}
        """In the complaints and in the reviews."""
        for text in random.sample(self.texts, _COPIES):
            self.texts.append(text._replace(id=len(self.texts) + 1, copy_of=text.id))

    def _is_clear(self) -> bool:
        """No zero to take the logarithm of, and no near tie in the ranking."""
        return all(map(all, self.counts.values())) and all(
            high - low > 0.02 for low, high in pairwise(sorted(self.log_ratios.values()))
        )

    @property
    def sizes(self) -> tuple[int, int]:
        complaints, reviews = map(sum, zip(*self.counts.values(), strict=True))
        return complaints, reviews

    @property
    def log_ratios(self) -> dict[str, float]:
        c, d = self.sizes
        return {noun: log2(a / c / (b / d)) for noun, (a, b) in self.counts.items()}

    @property
    def likelihoods(self) -> dict[str, float]:
        sizes = self.sizes
        return {
            noun: 2
            * sum(n * log(n / (size * sum(pair) / sum(sizes))) for n, size in zip(pair, sizes, strict=True))
            for noun, pair in self.counts.items()
        }

    def book(self, *, listed: bool) -> Book:
        """It starts with nothing `listed`."""
        columns = dict.fromkeys(("Lemma", "Complaints", "Reviews"), "")
        columns |= dict.fromkeys(("Likelihood", "Log ratio"), "hundredths")
        rows = [(noun, *pair) for noun, pair in self.counts.items() if listed]
        return Book("input/keywords.ods", [Sheet.of("Keywords", columns, rows)])

    @property
    def memo(self) -> Memo:
        return Memo(
            "method.pdf",
            "Keywords of complaints, against reviews",
            {
                "The corpus": "Each text is a complaint or a review. A text with a value under copy_of was"
                " sent twice, and is left out of every count.",
                "The frequency list": "Count the tokens that are tagged NOUN, by lemma, in each genre. List a"
                f" lemma only if it has at least {self.threshold} such tokens in the two genres together.",
                "Notation": "For a listed lemma, a is its count in the complaints and b its count in the"
                " reviews. The sum of a over all listed lemmas is c, and that of b is d.",
                "Likelihood": "The expected counts are E1 = c × (a + b) / (c + d) and E2 = d × (a + b) /"
                " (c + d). The log-likelihood is 2 × (a × ln(a / E1) + b × ln(b / E2)).",
                "Log ratio": "This is the logarithm, to base 2, of (a / c) / (b / d). It is positive for a"
                " lemma that is typical of complaints.",
            },
        )

    def write(self, folder: Path) -> None:
        tokens = [
            (None, text.id, *token)
            for text in self.texts
            for token in _tokens(text, Random(f"{self._seed} {text.copy_of or text.id}"))
        ]
        texts = [(text.id, text.genre, text.copy_of) for text in self.texts]
        write_database(folder / Path(DATABASE).name, _SCHEMA, {"texts": texts, "tokens": tokens})


def _tokens(text: Text, random: Random) -> Iterator[tuple[str, str, str]]:
    """Form, lemma and tag."""
    for noun in text.nouns:
        plural, verb = random.random() < 0.3, random.choice(_VERBS)
        subject = (noun + "s" * plural, noun, "NOUN")
        if random.random() < 0.25:
            yield from (("They", "they", "PRON"), (verb, verb, "VERB"), ("the", "the", "DET"), subject)
        else:
            adjective = random.choice(_ADJECTIVES[text.genre])
            yield from (("The", "the", "DET"), subject, ("were" if plural else "was", "be", "AUX"))
            yield adjective, adjective, "ADJ"
        yield ".", ".", "PUNCT"

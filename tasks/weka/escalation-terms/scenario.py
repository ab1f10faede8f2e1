"""A help desk's tickets, some of which were escalated, and the memo on how to study their words."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from math import log2
from random import Random

from wgym_desktop.apps_setup.memo import Memo
from wgym_desktop.apps_setup.weka.data_set import DataSet, Row, Value

_TOPICS = (
    "battery", "cable", "charger", "contract", "courier", "coupon", "delay", "delivery", "deposit",
    "discount", "firmware", "installer", "invoice", "manual", "noise", "outage", "overcharge", "packaging",
    "password", "receipt", "refund", "renewal", "repair", "replacement", "router", "signal", "subscription",
    "surcharge", "tariff", "upgrade", "voucher", "warranty",
)  # fmt: skip
_SENTENCES = (
    "I am writing about the {} and the {}.",
    "{} and {} are my questions today.",
    "Is there any news on the {}, or on the {}?",
    "Please look at the {}, then at the {}.",
    "{} first: can you also check the {}?",
    "We spoke about the {} and my {} last week.",
)
_STOP_WORDS = "about also am and any are at can i is my on or please the then there we you"
_SIZES = {"yes": 40, "no": 80}
"""Of the customers' tickets, by whether they were escalated."""
_TELLING = 6
_LEAST_GAIN = 0.11
"""Weka splits a numeric attribute only if the gain pays for describing the split. Here that costs less."""

STOP_LIST = "input/stopwords.txt"
STOP_LIST_TEXT = _STOP_WORDS.replace(" ", "\n") + "\n"


class HelpDesk:
    def __init__(self, seed: int) -> None:
        random = Random(seed)
        self.senders = random.sample(["customer", "monitor", "staff"], 3)
        self.listed = random.randint(3, _TELLING - 1)
        self._correspond(random)
        while not self._is_clear():
            self._correspond(random)

    def _correspond(self, random: Random) -> None:
        self.telling = random.sample(_TOPICS, _TELLING)
        # Every third is escalated, so that a ticket's number says nothing of its class.
        classes = ["no", "yes", "no"] * _SIZES["yes"]
        topics: list[list[str]] = [[] for _ in classes]
        for topic, often in zip(self.telling, random.sample(range(19, 34, 2), _TELLING), strict=True):
            for kind, count in (("yes", often), ("no", random.randint(3, 5))):
                for place in random.sample([at for at, each in enumerate(classes) if each == kind], count):
                    topics[place].append(topic)
        plain = [topic for topic in _TOPICS if topic not in self.telling]
        tickets = [
            ("customer", kind, _text(random, own + random.choices(plain, k=_TELLING - len(own))))
            for kind, own in zip(classes, topics, strict=True)
        ]
        for sender in ["monitor", "staff"] * 14:
            notice = f"Internal notice: {', '.join(random.sample(self.telling, 3))} queue reviewed."
            tickets.insert(random.randrange(len(tickets)), (sender, "no", notice))
        rows: list[Row] = []
        self.words: dict[Value, set[str]] = {}
        """Of each customer's ticket."""
        counts: dict[str, Counter[str]] = {kind: Counter() for kind in _SIZES}
        stop_words = set(_STOP_WORDS.split())
        for number, (sender, kind, text) in enumerate(tickets, 7001):
            rows.append({"ticket": number, "sender": sender, "text": text, "escalated": kind})
            if sender == "customer":
                self.words[number] = set(re.findall("[a-z]+", text.lower())) - stop_words
                counts[kind].update(self.words[number])
        gains = {
            word: information_gain([counts[kind][word] for kind in _SIZES], list(_SIZES.values()))
            for word in counts["yes"] | counts["no"]
        }
        self._ranking = sorted(gains.items(), key=lambda pair: -pair[1])[: self.listed + 1]
        self.data = DataSet(
            "input/tickets.arff",
            {"ticket": "NUMERIC", "sender": self.senders, "text": "STRING", "escalated": list(_SIZES)},
            rows,
        )

    def _is_clear(self) -> bool:
        return all(high > max(low + 0.003, _LEAST_GAIN) for (_, high), (_, low) in pairwise(self._ranking))

    @property
    def best(self) -> dict[str, float]:
        """The words to be listed, with their gain, highest first."""
        return dict(self._ranking[: self.listed])

    @property
    def memo(self) -> Memo:
        return Memo(
            "method.pdf",
            "Which words foretell an escalation?",
            {
                "Scope": "Only tickets that a customer sent count. All others are removed first, so that"
                " they add nothing to the vocabulary.",
                "Word vectors": "The text gives way to one attribute for each word, named by the word in"
                " lower case: 1 if the ticket has the word, however often, and 0 if not. Words end at spaces"
                " and punctuation, and are not stemmed.",
                "Stop words": f"The words in {STOP_LIST} are left out, and no others.",
                "Ranking": "Attributes are ranked by their information gain with respect to escalated, on all"
                f" tickets in scope. The result lists only the best {self.listed}.",
            },
        )


def _text(random: Random, topics: list[str]) -> str:
    random.shuffle(topics)
    frames = random.sample(_SENTENCES, len(topics) // 2)
    sentences = (frame.format(topics.pop(), topics.pop()) for frame in frames)
    return " ".join(sentence[0].upper() + sentence[1:] for sentence in sentences)


def information_gain(present: Sequence[int], sizes: Sequence[int]) -> float:
    """In bits, of a feature that so many of each class have."""

    def information(counts: Sequence[int]) -> float:
        return sum(count * log2(sum(counts) / count) for count in counts if count)

    absent = [size - count for size, count in zip(sizes, present, strict=True)]
    return (information(sizes) - information(present) - information(absent)) / sum(sizes)

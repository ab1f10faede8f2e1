"""The terms that sound is described in. Listing tasks imports this, and must not pay for NumPy."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Samples: TypeAlias = "NDArray[np.floating[Any]]"
Band = tuple[int, int]
"""In hertz, and at most 1,000 wide."""
Span = tuple[float, float]
"""In seconds."""

RATE = 16_000
"""Everything is mixed to mono at this rate before it is judged."""
MAX_SECONDS = 600
FLOOR = 1e-6
"""Of amplitude: 120 dB below full scale."""


class Piece(Protocol):
    """Audio of the task's own making. Pieces that may sound together lie in different bands."""

    @property
    def name(self) -> str: ...

    @property
    def seconds(self) -> float: ...

    @property
    def band(self) -> Band: ...

    def samples(self) -> Samples: ...

    def __hash__(self) -> int: ...


@dataclass(frozen=True)
class Delivery:
    encoding: str
    """Such as `24-bit WAV` or `192 kbps MP3`."""
    rate: int
    channels: int
    tags: Mapping[str, str] = field(default_factory=dict)

    def at(self, rate: int) -> "Delivery":
        return replace(self, rate=rate)


def decibels(amplitude: float) -> float:
    return 20 * math.log10(max(amplitude, FLOOR))


def amplitude(level: float) -> float:
    return 10 ** (level / 20)

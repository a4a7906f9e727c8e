"""Do things said to be 70% likely happen 70% of the time?"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from scoring.arrays import Bools, Floats

# From how many questions each number of bins is used.
_BINS_FROM = {0: 3, 30: 5, 150: 10, 1500: 20}
_ROUNDING = 1e-9
_BISECTIONS = 30


@dataclass(frozen=True)
class CalibrationBin:
    """`share` of `count` questions resolved Yes; `low` to `high` is a 50% interval for it."""

    probability: float
    count: int
    share: float
    low: float
    high: float
    crosses: bool


def calibration_bins(probability: Floats, happened: Bools) -> tuple[CalibrationBin, ...]:
    """Bins of equal width, lowest first. Empty ones are left out."""
    size = max(bins for least, bins in _BINS_FROM.items() if len(probability) >= least)
    index = (probability * size + _ROUNDING).astype(int).clip(max=size - 1)
    return tuple(
        _bin(probability[index == each], happened[index == each]) for each in np.unique(index)
    )


def _bin(probability: Floats, happened: Bools) -> CalibrationBin:
    mean, count, yeses = float(probability.mean()), len(happened), int(happened.sum())
    low, high = share_interval(yeses, count)
    crosses = low - _ROUNDING <= mean <= high + _ROUNDING
    return CalibrationBin(mean, count, yeses / count, low, high, crosses)


@lru_cache(maxsize=4096)
def share_interval(yeses: int, count: int) -> tuple[float, float]:
    """The mid-p binomial 50% interval, which holds the true chance about half of the time.

    >>> [round(end, 3) for end in share_interval(0, 4)]
    [0.0, 0.159]
    """
    possible = np.arange(count + 1)
    log_factorials = np.log(possible.clip(min=1)).cumsum()
    log_ways = log_factorials[-1] - log_factorials - log_factorials[::-1]
    # Outcomes above the one seen count in full, and that one by half.
    counted = (np.sign(possible - yeses) + 1) / 2
    ends = np.full((2, 1), 0.5)
    for halving in range(2, _BISECTIONS + 2):
        chances = np.exp(log_ways + possible * np.log(ends) + possible[::-1] * np.log1p(-ends))
        ends += np.sign((0.25, 0.75) - chances @ counted)[:, None] / 2**halving
    low, high = ends[:, 0].tolist()
    return low if yeses else 0.0, high if yeses < count else 1.0

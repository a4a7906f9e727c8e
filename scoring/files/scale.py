"""Decide, once for a file, whether its plain numbers are percents or probabilities."""

from dataclasses import dataclass, field

import numpy as np

from scoring.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Verdict:
    """`doubted` are the answers that keep the file from telling, and `cause` follows each."""

    scale: str
    doubted: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    cause: str = ""


def decide_scale(numbers: Floats, people: Ints, signed: int) -> Verdict:
    """`numbers` has one from each plain answer, and `people` who gave it.

    `signed` counts the other answers, which have a percent sign.
    """
    large = (numbers > 1) & (numbers <= 100)
    fraction = (numbers > 0) & (numbers < 1)
    if not large.any():
        if fraction.any() and signed > 3 * len(numbers):
            cause = "could be a percent or a probability: most other answers have a “%”."
            return Verdict("", np.flatnonzero(fraction | (numbers == 1)), cause)
        if fraction.any():
            return Verdict("probability")
        cause = "could be 1% or 100%, as the file's plain numbers are all 0 or 1."
        return Verdict("", np.flatnonzero(numbers == 1)[:1], cause)

    suspect = fraction & (np.bincount(people, large) == 0)[people]
    if fraction.sum() > large.sum() and (suspect.any() or fraction.sum() > 4 * large.sum()):
        cause = "looks like a percent, but most of the file holds probabilities from 0 to 1."
        return Verdict("", np.flatnonzero(large), cause)
    suspects = np.flatnonzero(suspect)
    firsts = np.sort(suspects[np.unique(people[suspects], return_index=True)[1]])
    cause = "may be a probability: the file holds percents, but this entrant gave none above 1."
    return Verdict("" if len(firsts) else "percent", firsts, cause)

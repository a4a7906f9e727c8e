"""What a contest's outcomes have taught, and when."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from scoring.arrays import Floats, Ints

# A row for each adjustment. Columns multiply the terms of `Pool.context`:
# 1, 1 / forecasters, and the share of the scheduled time that has passed.
CHOICE_FACTOR, YES_BIAS, RANGED_FACTOR = range(3)
PRIOR_MEAN = np.array([[1.3, -0.5, 0.3], [0.0, -0.5, -0.3], [1.05, -0.05, 0.0]])
PRIOR_SPREAD = np.array([[0.2, 0.3, 0.2], [0.15, 0.3, 0.2], [0.2, 0.1, 0.1]])


@dataclass(frozen=True, eq=False)
class SkillModel:
    """Every field is an array, so that a model can be stored as it is.

    `time` lists the instants at which outcomes became known. *Stage* s is when s of them lie in
    the past, and `coefficients[s]` holds during it. A *record* is a forecaster's weight from one
    stage on; its key, in ascending order, is their row in `forecasters` × stages + that stage.
    """

    time: Ints
    coefficients: Floats
    forecasters: Ints
    record_key: Ints
    record_weight: Floats

    @classmethod
    def prior(cls) -> Self:
        """The model with no history."""
        nothing = np.empty(0, np.int64)
        return cls(nothing, np.array([PRIOR_MEAN]), nothing.copy(), nothing.copy(), np.empty(0))

    def stage_at(self, instants: Ints) -> Ints:
        """An outcome counts only after the instant at which it became known."""
        return self.time.searchsorted(instants, side="left")

    def weights_at(self, forecasters: Ints, instants: Ints) -> Floats:
        """What each forecaster's record was worth at the matching instant: 1 for a newcomer."""
        if not len(self.forecasters):
            return np.ones(len(forecasters))
        rows = self.forecasters[:-1].searchsorted(forecasters)
        first_key = rows * (len(self.time) + 1)
        latest = self.record_key.searchsorted(first_key + self.stage_at(instants), "right") - 1
        is_theirs = (latest >= 0) & (self.record_key[latest] >= first_key)
        is_listed = self.forecasters[rows] == forecasters
        return np.where(is_listed & is_theirs, self.record_weight[latest], 1.0)

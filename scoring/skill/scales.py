"""How forecasts are averaged, extremised and checked against an outcome, by kind of question."""

from dataclasses import dataclass
from typing import cast

import numpy as np

from scoring.arrays import Floats
from scoring.skill.model import CHOICE_FACTOR, PRIOR_MEAN, RANGED_FACTOR, YES_BIAS
from scoring.types import LOWEST, Outcome, QuestionType, Ranged

# No option counts as less than this share of an even split: 3% on a binary question.
LEAST_SHARE = 0.06
# However strange the history, the crowd is never reversed or made certain.
FACTOR_LIMITS = (0.2, 4.0)
_LEARNING_EDGES = 20
_NEARLY_ZERO = 1e-6


@dataclass(frozen=True)
class OptionScale:
    """Averages each option's log-odds against the first option, which is No if there is one."""

    kind: QuestionType

    recency_power = 0.5

    def terms(self, values: Floats) -> Floats:
        shares = self.kind.probabilities(values)
        logs = np.log(np.maximum(shares, LEAST_SHARE / shares.shape[1]))
        return logs[:, 1:] - logs[:, :1]

    def forecasts(self, mean: Floats, adjustments: Floats) -> Floats:
        factor = adjustments[:, [CHOICE_FACTOR]].clip(*FACTOR_LIMITS)
        logs = factor * _with_first(mean) + adjustments[:, [YES_BIAS]] * self._is_yes(mean)
        odds = np.exp(logs - logs.max(axis=1, keepdims=True))
        shares = odds / odds.sum(axis=1, keepdims=True)
        return self.kind.from_probabilities(_with_floors(shares, np.full(odds.shape[1], LOWEST)))

    def evidence(self, mean: Floats, outcome: Outcome) -> Floats:
        """For the outcome against each other option, what each adjustment adds to its log-odds."""
        logs = _with_first(mean)
        effects = np.zeros((*logs.shape, len(PRIOR_MEAN)))
        effects[:, :, CHOICE_FACTOR] = logs
        effects[:, :, YES_BIAS] = self._is_yes(mean)
        happened = np.arange(logs.shape[1]) == outcome.index
        return effects[:, happened] - effects[:, ~happened]

    def _is_yes(self, mean: Floats) -> Floats:
        """Listed options have no direction to lean in. A forecast of one number does."""
        return np.array([0.0, 1.0]) if self.kind.width == 1 else np.zeros(mean.shape[1] + 1)


@dataclass(frozen=True)
class RangeScale:
    """Averages CDFs, and extremises the log-odds of falling below each edge."""

    kind: Ranged

    recency_power = 1.0

    def terms(self, values: Floats) -> Floats:
        return values

    def forecasts(self, mean: Floats, adjustments: Floats) -> Floats:
        kind = self.kind
        factor = adjustments[:, [RANGED_FACTOR]].clip(*FACTOR_LIMITS)
        sharp = kind.probabilities(1 / (1 + np.exp(-factor * _log_odds(mean))))
        least, most = kind.step_limits
        open_ends = np.array([kind.open_lower, kind.open_upper])
        floors = np.full(sharp.shape[1], least)
        floors[[0, -1]] = LOWEST * open_ends
        sharp[:, [0, -1]] *= open_ends
        sharp = _with_floors(sharp, floors)

        # The mean is a valid forecast, so go back towards it until no bin is overfull.
        over = sharp[:, 1:-1] - most
        room = (most - np.diff(mean)).clip(min=0)
        back = np.divide(over, over + room, out=np.zeros_like(over), where=over > 1e-12)
        cdfs = kind.from_probabilities(sharp)
        cdfs += back.max(axis=1, keepdims=True) * (mean - cdfs)
        cdfs[:, [0, -1]] = np.where(open_ends, cdfs[:, [0, -1]], [0.0, 1.0])
        return cdfs

    def evidence(self, mean: Floats, outcome: Outcome) -> Floats:
        """For the side of each edge that the outcome fell on, the same as for an option."""
        edges = np.arange(0, self.kind.width, self.kind.bins // _LEARNING_EDGES or 1)
        side = np.where(outcome.index <= edges, 1, -1)
        effects = np.zeros((len(mean), len(edges), len(PRIOR_MEAN)))
        effects[:, :, RANGED_FACTOR] = side * _log_odds(mean[:, edges])
        return effects


def scale_of(kind: QuestionType) -> OptionScale | RangeScale:
    return RangeScale(cast(Ranged, kind)) if kind.ranged else OptionScale(kind)


def _with_first(log_odds: Floats) -> Floats:
    return np.hstack([np.zeros((len(log_odds), 1)), log_odds])


def _log_odds(probabilities: Floats) -> Floats:
    inside = probabilities.clip(_NEARLY_ZERO, 1 - _NEARLY_ZERO)
    return np.log(inside / (1 - inside))


def _with_floors(shares: Floats, floors: Floats) -> Floats:
    """Raise shares to their floors, at the cost of what the others have above theirs."""
    excess = np.maximum(shares - floors, 0)
    return floors + (1 - floors.sum()) * excess / excess.sum(axis=1, keepdims=True)

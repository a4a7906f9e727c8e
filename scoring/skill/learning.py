"""Go through the outcomes in the order that they became known, keeping what each one taught."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from scoring.arrays import Floats, Ints
from scoring.question import Question
from scoring.skill.model import PRIOR_MEAN, PRIOR_SPREAD, SkillModel
from scoring.skill.pooling import pool_at
from scoring.skill.scales import scale_of
from scoring.timeline import Timeline

EXPERIENCE_POWER = 0.25
ACCURACY_POWER = 2
# Everyone starts with this much error, and so does their crowd: about six binary questions' worth.
STARTING_ERROR = 1.0
LEAST_ACCURACY = 0.1
_SAMPLES = (np.arange(8) + 0.5) / 8
_MOST_STEPS = 100
_SETTLED = 1e-3

# The questions whose outcomes became known at one instant, with their peers' forecasts.
Batch = list[tuple[Question, Timeline]]


def learn_skill(timelines: Sequence[tuple[Question, Timeline]]) -> SkillModel:
    """Learn from one contest's questions, in any order. Those with no outcome are left out."""
    scored = [(q, timeline.peers()) for q, timeline in timelines if q.is_scored and len(timeline)]
    if not scored:
        return SkillModel.prior()
    scored.sort(key=lambda pair: pair[0].known_time)
    batches = [list(batch) for _, batch in groupby(scored, lambda pair: pair[0].known_time)]
    model = _learn_records(batches)
    return replace(model, coefficients=_learn_coefficients(batches, model))


def _learn_records(batches: list[Batch]) -> SkillModel:
    errors = [[_mean_errors(*pair) for pair in batch] for batch in batches]
    forecasters = np.unique(np.concatenate([who for batch in errors for who, _ in batch]))
    answered = np.zeros(len(forecasters))
    own_error, crowd_error = np.full((2, len(forecasters)), STARTING_ERROR)
    keys, weights = [], []
    for stage, batch in enumerate(errors, 1):
        places = [forecasters.searchsorted(who) for who, _ in batch]
        for rows, (_, error) in zip(places, batch, strict=True):
            answered[rows] += 1
            own_error[rows] += error
            crowd_error[rows] += error.mean()
        rows = places[0] if len(places) == 1 else np.unique(np.concatenate(places))
        # Capped at 1: trailing the crowd is a warning, but beating it is mostly luck or boldness.
        accuracy = (crowd_error[rows] / own_error[rows]).clip(LEAST_ACCURACY, 1)
        weights.append((1 + answered[rows]) ** EXPERIENCE_POWER * accuracy**ACCURACY_POWER)
        keys.append(rows * (len(batches) + 1) + stage)
    key = np.concatenate(keys)
    order = key.argsort()
    return replace(
        SkillModel.prior(),
        time=np.array([batch[0][0].known_time for batch in batches], np.int64),
        forecasters=forecasters,
        record_key=key[order],
        record_weight=np.concatenate(weights)[order],
    )


def _mean_errors(question: Question, peers: Timeline) -> tuple[Ints, Floats]:
    """Who forecast, and their Brier score or CRPS over the time that they stood."""
    forecasters, rows = np.unique(peers.forecaster, return_inverse=True)
    duration = (peers.end - peers.start).astype(float)
    error = question.type.error(peers.values, question.outcome)
    return forecasters, np.bincount(rows, error * duration) / np.bincount(rows, duration)


def _learn_coefficients(batches: list[Batch], model: SkillModel) -> Floats:
    """Bayesian logistic regression, with a normal belief updated once for each batch."""
    means = [PRIOR_MEAN.ravel()]
    precision = np.diag(PRIOR_SPREAD.ravel() ** -2)
    for batch in batches:
        examples = [_examples(question, peers, model) for question, peers in batch]
        features, weights = (np.concatenate(column) for column in zip(*examples, strict=True))
        mean, precision = _update(means[-1], precision, features, weights)
        means.append(mean)
    return np.reshape(means, (-1, *PRIOR_MEAN.shape))


def _examples(question: Question, peers: Timeline, model: SkillModel) -> tuple[Floats, Floats]:
    """Statements that proved true, as the features of their log-odds, and weights that sum to 1."""
    first, last = peers.start[0], peers.end.max()
    instants = first + (_SAMPLES * (last - first)).astype(np.int64)
    pool = pool_at(question, peers, model, instants)
    effects = scale_of(question.type).evidence(pool.mean, question.outcome)
    features = (effects[..., None] * pool.context[:, None, None]).reshape(-1, PRIOR_MEAN.size)
    return features, np.ones(len(features)) / len(features)


def _update(
    prior: Floats, precision: Floats, features: Floats, weights: Floats
) -> tuple[Floats, Floats]:
    """The most probable coefficients, and the precision of the belief around them."""
    weighted = features.T * weights
    mean = prior
    for _ in range(_MOST_STEPS):
        log_odds = features @ mean
        miss = (1 - np.tanh(log_odds / 2)) / 2
        # Newton's method overshoots when a sure crowd is wrong. This bound on curvature cannot.
        size = np.maximum(np.abs(log_odds), 1e-6)
        curvature = (weighted * (np.tanh(size / 2) / (2 * size))) @ features
        step = np.linalg.solve(precision + curvature, weighted @ miss - precision @ (mean - prior))
        mean = mean + step
        if np.abs(step).max() < _SETTLED:
            break
    return mean, precision + (weighted * (miss * (1 - miss))) @ features

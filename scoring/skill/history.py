import numpy as np

from scoring.arrays import Ints
from scoring.question import Question
from scoring.skill.model import SkillModel
from scoring.skill.pooling import pool_at, review_times
from scoring.skill.scales import scale_of
from scoring.timeline import Series, Timeline


def skill_history(
    question: Question, timeline: Timeline, model: SkillModel, instants: Ints | None = None
) -> Series:
    """The Skill Prediction at every change, or only at `instants`, which must be in order.

    It is NaN while no forecast stands. It changes with the forecasts and at scheduled reviews, so
    an open question's history runs on to its close: pass `instants` to stop at the present.

    >>> from scoring import Binary, Entries, build_timeline
    >>> question = Question("rain", Binary(), open_time=0, close_time=80)
    >>> entries = Entries(np.arange(50), np.zeros(50, int), np.full((50, 1), 0.8))
    >>> timeline = build_timeline(question, entries)
    >>> skill_history(question, timeline, SkillModel.prior(), np.array([0])).values.round(2)
    array([[0.86]])
    """
    kind, peers = question.type, timeline.peers()
    changes = _changes(question, peers)
    instants = changes if instants is None else instants
    pool = pool_at(question, peers, model, instants)
    last_change = changes[changes.searchsorted(instants[pool.rows], side="right") - 1]
    coefficients = model.coefficients[model.stage_at(last_change)]
    adjustments = np.einsum("iac,ic->ia", coefficients, pool.context)
    values = np.full((len(instants), kind.width), np.nan)
    values[pool.rows] = scale_of(kind).forecasts(pool.mean, adjustments)
    return Series(instants, values)


def _changes(question: Question, peers: Timeline) -> Ints:
    if not len(peers):
        return peers.start
    times = np.sort(np.concatenate([peers.start, peers.end, review_times(question)]))
    times = times[(peers.start[0] <= times) & (times < question.actual_close)]
    return times[np.append(True, times[1:] > times[:-1])]

"""The scoring rules as plain loops, one instant at a time.

It reads the library's input fields but calls none of its code, so the two check each other.
"""

import math
from collections import defaultdict, namedtuple
from datetime import datetime
from itertools import pairwise
from statistics import fmean

COMMUNITY = -1

Forecast = namedtuple("Forecast", "person time values")


def actual_close(question):
    known = question.resolved_time
    return question.close_time if known is None else min(question.close_time, known)


def standing(case, instant):
    """Each person's forecast at an instant, oldest first."""
    if not case.question.open_time <= instant < actual_close(case.question):
        return []
    entries = case.entries
    latest = {}
    rows = zip(
        *(c.tolist() for c in (entries.forecaster, entries.time, entries.values)), strict=True
    )
    for person, time, values in rows:
        if time <= instant and (person not in latest or time >= latest[person].time):
            latest[person] = Forecast(person, time, values)
    forecasts = [each for each in latest.values() if not math.isnan(each.values[0])]
    return sorted(forecasts, key=lambda each: each.time)


def periods(case):
    """The stretches of time in which nothing changes."""
    opening, close = case.question.open_time, actual_close(case.question)
    instants = {opening, close, *case.entries.time.tolist()}
    return list(pairwise(sorted(each for each in instants if opening <= each <= close)))


def outsiders(case):
    """The bots, unless nobody else ever has a forecast standing."""
    people = {each.person for start, _ in periods(case) for each in standing(case, start)}
    return set(case.bots) if people - set(case.bots) else set()


def peers_at(case, instant):
    left_out = outsiders(case) if case.bots else set()
    return [each for each in standing(case, instant) if each.person not in left_out]


def recency_weights(peers):
    n = len(peers)
    by_time = defaultdict(list)
    for k, peer in enumerate(peers, 1):
        by_time[peer.time].append(math.exp(math.sqrt(k) - math.sqrt(n)) if n > 2 else 1)
    return [fmean(by_time[peer.time]) for peer in peers]


def quantile(values, weights, level):
    total, so_far = sum(weights), 0
    for value in sorted(set(values)):
        so_far += sum(w for v, w in zip(values, weights, strict=True) if v == value)
        if abs(so_far / total - level) <= 1e-12:
            return (value + min(v for v in values if v > value)) / 2
        if so_far / total > level:
            return value
    raise AssertionError("The weights never reached the level")


def community(kind, peers):
    weights = recency_weights(peers)
    columns = list(zip(*(peer.values for peer in peers), strict=True))
    if kind.name not in ("binary", "multiple_choice"):
        return [fmean(column, weights) for column in columns]
    medians = [quantile(column, weights, 0.5) for column in columns]
    if kind.name == "binary":
        return medians
    excess = sum(median - 0.001 for median in medians)
    if excess < 1e-12:
        return [1 / len(medians)] * len(medians)
    return [0.001 + (1 - 0.001 * len(medians)) * (m - 0.001) / excess for m in medians]


def outcome_position(question):
    kind, text = question.type, question.resolution
    if text in ("below", "above"):
        return -1 if text == "below" else 2
    value = datetime.fromisoformat(text).timestamp() if kind.name == "date" else float(text)
    low, high, zero = kind.minimum, kind.maximum, kind.zero_point
    if kind.name == "discrete":
        low, high = low - 0.5, high + 0.5
    if zero is None:
        return (value - low) / (high - low)
    if value <= zero:
        return -1
    return math.log((value - zero) / (low - zero)) / math.log((high - zero) / (low - zero))


def crossing(cdf, level):
    """The position at which a CDF reaches a level, kept within the range."""
    for step, (left, right) in enumerate(pairwise(cdf)):
        if right >= level:
            return max(step + (level - left) / (right - left), 0) / (len(cdf) - 1)
    return 1


def crps(cdf, outcome):
    """By Simpson's rule on each side of the outcome, which is exact for a squared line."""
    n, total = len(cdf) - 1, 0
    for step, (left, right) in enumerate(pairwise(cdf)):
        split = min(max(outcome * n - step, 0), 1)
        for start, end, happened in ((0, split, 0), (split, 1, 1)):
            if end > start:
                a, b = (left + (right - left) * x - happened for x in (start, end))
                total += (end - start) / n * (a**2 + 4 * ((a + b) / 2) ** 2 + b**2) / 6
    return total


def choice_scores(question, values):
    is_binary = question.type.name == "binary"
    options = ("yes", "no") if is_binary else question.type.options
    chances = dict(zip(options, [values[0], 1 - values[0]] if is_binary else values, strict=True))
    p, k = chances[question.resolution], len(options)
    misses = [(chance - (name == question.resolution)) ** 2 for name, chance in chances.items()]
    return {
        "log": math.log(p),
        "baseline": 100 * math.log(p * k) / math.log(k),
        "error": misses[0] if is_binary else sum(misses) / 2,
        "centre": values[0] if is_binary else p,
    }


def ranged_scores(question, cdf):
    kind, n, outcome = question.type, len(cdf) - 1, outcome_position(question)
    if outcome * n < -1e-10:
        p, naive = cdf[0], 0.05
    elif outcome * n > n + 1e-10:
        p, naive = 1 - cdf[-1], 0.05
    else:
        edge = next(edge for edge in range(1, n + 1) if outcome * n <= edge + 1e-10)
        p, naive = cdf[edge] - cdf[edge - 1], (1 - 0.05 * (kind.open_lower + kind.open_upper)) / n
    if kind.name == "discrete":
        error = fmean((cdf[edge] - (outcome <= edge / n)) ** 2 for edge in range(1, n + 1))
    else:
        error = crps(cdf, outcome)
    return {
        "log": math.log(p),
        "baseline": 50 * math.log(p / naive),
        "error": error,
        "centre": crossing(cdf, 0.5),
    }


def scores_at(case, instant):
    question, peers = case.question, peers_at(case, instant)
    is_choice = question.type.name in ("binary", "multiple_choice")
    forecasts = {each.person: each.values for each in standing(case, instant)}
    if peers:
        forecasts[COMMUNITY] = community(question.type, peers)
    score = choice_scores if is_choice else ranged_scores
    found = {person: score(question, values) for person, values in forecasts.items()}
    n = len(peers)
    for own in found.values():
        own.update(coverage=1, peer=0, relative=0)
        if n > 0:
            own["relative"] = (own["log"] - found[COMMUNITY]["log"]) / math.log(2)
        if n > 1:
            lead = own["log"] - fmean(found[peer.person]["log"] for peer in peers)
            own["peer"] = (100 if is_choice else 50) * n / (n - 1) * lead
    return found


def scores(case, timing):
    """Each forecaster's scores by name."""
    question, close = case.question, actual_close(case.question)
    if timing == "spot":
        return scores_at(case, min(question.spot_time or close, close) - 1)
    totals = defaultdict(lambda: defaultdict(float))
    for start, end in periods(case):
        for person, own in scores_at(case, start).items():
            for name, score in own.items():
                totals[person][name] += score * (end - start)
    lengths = dict.fromkeys(
        ("peer", "baseline", "coverage"), question.close_time - question.open_time
    )
    lengths["relative"] = close - question.open_time
    return {
        person: {name: total / lengths.get(name, own["coverage"]) for name, total in own.items()}
        for person, own in totals.items()
    }

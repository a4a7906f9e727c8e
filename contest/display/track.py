"""A track record as charts, each with its reading in a sentence."""

from dataclasses import dataclass

import numpy as np
from django.utils.safestring import SafeString

from contest.display.axes import number_axis, percent_axis
from contest.display.plot import Plot
from contest.display.text import count_text, share_text
from scoring.track_record import (
    ALWAYS_HALF_BRIER,
    RANDOM_GUESS_BRIER,
    BinaryRecord,
    Bootstrap,
    Histogram,
    TrackRecord,
)

_CLEAR = 0.05


@dataclass(frozen=True)
class Bar:
    label: str
    value: float
    most: float
    style: str


@dataclass(frozen=True)
class Part:
    title: str
    reading: str
    too_few: bool
    chart: SafeString | None = None
    bars: tuple[Bar, ...] = ()


def parts(name: str, records: dict[str, TrackRecord]) -> list[Part]:
    """For the subject called `name`. The other `records` are shown beside it where they compare."""
    record, found = records[name], []
    if binary := record.binary:
        others = {label: each.binary.brier for label, each in records.items() if each.binary}
        naive = {"Always 50%": ALWAYS_HALF_BRIER, "Random guessing": RANDOM_GUESS_BRIER}
        found += [
            _comparison("Brier score on yes-or-no questions", name, others, naive, binary.too_few),
            _calibration(binary),
            _curve(binary),
            _simulation(binary),
            _bootstrap("Brier score", "always saying 50%", binary.bootstrap, binary.too_few, 0.25),
        ]
    if ranged := record.ranged:
        others = {label: each.ranged.crps for label, each in records.items() if each.ranged}
        naive = {"An even spread": ranged.uniform_crps}
        found += [
            _comparison("CRPS on numbers and dates", name, others, naive, ranged.too_few),
            _bootstrap(
                "CRPS", "an even spread", ranged.bootstrap, ranged.too_few, ranged.uniform_crps
            ),
        ]
    if choice := record.multiple_choice:
        others = {k: r.multiple_choice.brier for k, r in records.items() if r.multiple_choice}
        naive = {"An even spread": choice.uniform_brier}
        found.append(
            _comparison("Brier score on multiple choice", name, others, naive, choice.too_few)
        )
    return found


def _comparison(
    title: str, name: str, errors: dict[str, float], naive: dict[str, float], too_few: bool
) -> Part:
    own, (rival, rival_error) = errors[name], next(iter(naive.items()))
    change = own / rival_error - 1
    reading = (
        f"The mean error is {own:.4f}, or {abs(change):.0%} {'less' if change <= 0 else 'more'}"
        f" than the {rival_error:.4f} of {rival.lower()}; lower is better."
    )
    most = max(*errors.values(), *naive.values())
    bars = tuple(
        Bar(label, error, most, "crowd" if label == name else "plain")
        for label, error in (errors | naive).items()
    )
    return Part(title, reading, too_few, bars=bars)


def _calibration(record: BinaryRecord) -> Part:
    plot = Plot(
        percent_axis("Forecast chance of Yes"),
        percent_axis("Share that resolved Yes"),
        "The share of questions that resolved Yes, by the probability that was forecast",
    )
    plot.line([0, 1], [0, 1], "guide")
    for each in record.calibration:
        plot.line([each.probability] * 2, [each.low, each.high], "crowd thick")
        tip = f"{count_text(each.count, 'question')} near {each.probability:.0%}"
        plot.dot(each.probability, each.share, "crowd", f"{tip}: {each.share:.0%} Yes")
    plot.key("Observed, with its 50% interval", "crowd round")
    plot.key("Perfect calibration", "guide")
    reading = (
        f"Of {count_text(len(record.calibration), 'interval')}, {record.crossing}"
        f" {'crosses' if record.crossing == 1 else 'cross'} the diagonal; if things happened as"
        " often as forecast, about half or more would."
    )
    return Part("Calibration", reading, record.too_few, plot.html())


def _curve(record: BinaryRecord) -> Part:
    y = number_axis(0, max(0.3, record.brier * 1.15), "Expected Brier score")
    plot = Plot(percent_axis("True chance of Yes"), y, "The score that perfect calibration expects")
    chances = np.linspace(0, 1, 51)
    plot.line(chances, chances * (1 - chances), "guide")
    plot.level(record.brier, f"Observed: {record.brier:.3f}", "crowd")
    chance = record.equivalent_probability
    if chance is None:
        reading = "The score is worse than a calibrated forecaster expects even on coin tosses."
    else:
        plot.dot(chance, record.brier, "crowd")
        plot.dot(1 - chance, record.brier, "crowd")
        reading = (
            f"A perfectly calibrated forecaster would expect {record.brier:.3f} on questions whose"
            f" true chance is about {chance:.0%} or {1 - chance:.0%}."
        )
    return Part("What the score amounts to", reading, record.too_few, plot.html())


def _simulation(record: BinaryRecord) -> Part:
    worse = record.simulation.share_worse
    verdict = "the real score is about what these forecasts should expect"
    if worse < _CLEAR:
        verdict = "the forecasts were probably overconfident or biased"
    elif worse > 1 - _CLEAR:
        verdict = "the forecasts could probably have been bolder"
    reading = (
        f"If every forecast had been the true chance, {share_text(worse)} of simulated runs would"
        f" have scored worse, so {verdict}."
    )
    chart = _histogram(record.simulation.histogram, "Brier score", "Runs", "Observed", record.brier)
    return Part("If the forecasts were exactly right", reading, record.too_few, chart)


def _bootstrap(score: str, rival: str, result: Bootstrap, too_few: bool, naive: float) -> Part:
    share = result.share_no_better
    verdict = "the lead is unlikely to be luck" if share < _CLEAR else "there is no clear lead"
    reading = (
        f"With the questions drawn again at random, {share_text(share)} of draws do no better than"
        f" {rival}, so {'it is too early to say' if too_few else verdict}."
    )
    chart = _histogram(result.histogram, score, "Draws", rival.capitalize(), naive)
    return Part(f"Could the {score} be luck?", reading, too_few, chart)


def _histogram(histogram: Histogram, score: str, unit: str, label: str, mark: float) -> SafeString:
    edges, counts = histogram.edges, histogram.counts
    low, high = min(edges[0], mark), max(edges[-1], mark)
    margin = (high - low) * 0.04
    x = number_axis(low - margin, high + margin, f"Mean {score} (lower is better)")
    plot = Plot(x, number_axis(0, max(counts) * 1.2, unit), f"{unit} by their mean {score}")
    tips = [f"From {edge:.3f}: {count:,}" for edge, count in zip(edges, counts, strict=False)]
    plot.bars(edges, counts, "crowd", tips)
    plot.flags([(mark, f"{label}: {mark:.3f}", "outcome")])
    return plot.html()

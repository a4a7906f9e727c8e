"""A contest's rule in words, with an example worked by the real scorer."""

from dataclasses import dataclass

import numpy as np

from contest.display.text import money, score_text
from scoring import (
    Binary,
    Entries,
    Question,
    Rule,
    ScoredQuestion,
    build_timeline,
    rank_forecasters,
    score_question,
)

SCORE_MEANINGS = {
    "peer": "how much more probability you gave to what happened than the other forecasters did."
    " The average forecaster scores 0.",
    "baseline": "how much better you did than spreading your probability evenly, which scores 0.",
    "relative": "how much better you did than the Community Prediction, which scores 0.",
    "brier": "the squared distance from your forecast to what happened (the CRPS, on numbers and"
    " dates). 0 is perfect, and lower is better.",
}
_TIMINGS = {
    "average": "Scores are averaged over the time that a question is open, so forecast early and"
    " update when you learn something.",
    "spot": "Only the forecast that stands when a question closes counts (or at its spot time, if"
    " it has one). Change it as often as you like until then.",
}
_TOTALS = {
    "sum": "Your total is the sum of your scores, each times its question's weight. A skipped"
    " question counts 0.",
    "mean": "Your total is the weighted mean over the questions that you answered. This rewards"
    " skipping hard questions.",
}
_PEOPLE = ("Forecaster A", "Forecaster B", "Forecaster C")
# For each question: its outcome, and (forecaster, day of ten, probability of Yes).
_EXAMPLE = (
    ("yes", ((0, 0, 0.8), (1, 0, 0.5), (2, 5, 0.9))),
    ("no", ((0, 0, 0.3), (1, 0, 0.6))),
)


@dataclass(frozen=True)
class ExampleRow:
    name: str
    cells: list[tuple[str, str]]
    total: str
    rank: int


def explain(rule: Rule, currency: str) -> list[tuple[str, str]]:
    """Headings and paragraphs."""
    ranking = "Ties share a rank. Annulled and ambiguous questions count for nobody."
    if rule.min_answers > 1:
        ranking = f"You need scores on {rule.min_answers:,} questions to be ranked. {ranking}"
    bots = "Bots count as peers and in the Community Prediction."
    if not rule.bots_are_peers:
        bots = "Bots are scored against people, but move neither scores nor the crowd."
    parts = [
        (f"{rule.score.capitalize()} score", f"Each question scores {SCORE_MEANINGS[rule.score]}"),
        ("Timing", _TIMINGS[rule.timing]),
        ("Total", _TOTALS[rule.total]),
        ("Ranking", ranking),
        ("Bots", bots),
    ]
    if rule.prize_pool:
        prizes = (
            f"A pool of {money(int(rule.prize_pool * 100), currency)} is shared among ranked"
            " entrants with a positive total, in proportion to its square."
            " Ties are paid alike."
        )
        if rule.min_payout:
            least = money(int(rule.min_payout * 100), currency)
            prizes += f" Shares under {least} are dropped, smallest first, and go to the rest."
        parts.append(("Prizes", prizes))
    return parts


def worked_example(rule: Rule) -> list[ExampleRow]:
    scored, cells = [], [[("skipped", "")] * len(_EXAMPLE) for _ in _PEOPLE]
    for column, (outcome, forecasts) in enumerate(_EXAMPLE):
        question = Question("example", Binary(), 0, 10, outcome)
        people, days, chances = map(np.array, zip(*forecasts, strict=True))
        timeline = build_timeline(question, Entries(people, days, chances[:, None]))
        scores = score_question(question, timeline, rule.timing)
        scored.append(ScoredQuestion(1, False, scores))
        for person, day, chance in forecasts:
            score = scores.named(rule.score)[scores.forecaster == person][0]
            said = f"{chance:.0%} from {'halfway' if day else 'the start'}"
            cells[person][column] = (said, score_text(score, rule.score))
    standings = rank_forecasters(scored, Rule(rule.score, rule.timing, rule.total))
    return [
        ExampleRow(_PEOPLE[person], cells[person], score_text(total, rule.score), rank)
        for person, total, rank in zip(
            standings.forecaster.tolist(), standings.total, standings.rank.tolist(), strict=True
        )
        if person >= 0
    ]

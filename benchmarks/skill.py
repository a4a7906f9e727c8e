"""Walk-forward results of the Skill Prediction on a folder of questions.csv and forecasts.csv.

Each line compares its mean Brier score or CRPS with the Community Prediction's.
"""

import argparse
import time
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from types import ModuleType
from unittest.mock import patch

import numpy as np

from scoring import COMMUNITY, Question, Rule, Scores, Timeline, score_question
from scoring.arrays import Floats
from scoring.files import ReadOptions, Source, read_contest
from scoring.resampling import draws
from scoring.rule import TIMINGS
from scoring.scores import score_skill
from scoring.skill import learn_skill, learning, pooling, scales, skill_history
from scoring.skill.model import PRIOR_MEAN, PRIOR_SPREAD, YES_BIAS

Scored = list[tuple[Question, Timeline, Scores]]
Change = tuple[ModuleType | type, str, object]


def walk_forward(scored: Scored, timing: str) -> Floats:
    """Each question's Community and Skill error, with only these questions as history."""
    model = learn_skill([(question, timeline) for question, timeline, _ in scored])
    errors = []
    for question, timeline, scores in scored:
        series = skill_history(question, timeline, model)
        skill = score_skill(question, timeline, series, timing, scores)
        errors.append((scores.error[scores.forecaster == COMMUNITY][0], skill.error[0]))
    return np.array(errors)


def report(label: str, errors: Floats) -> None:
    if not len(errors):
        return
    community, skill = errors.mean(axis=0)
    totals = np.concatenate([counts @ errors for counts in draws(len(errors))])
    low, high = np.quantile(1 - totals[:, 1] / totals[:, 0], [0.05, 0.95])
    print(
        f"{label:34} {len(errors):9} {community:9.4f} {skill:7.4f} "
        f"{1 - skill / community:7.1%}  {low:.1%} to {high:.1%}"
    )


def ablations() -> Iterator[tuple[str, list[Change]]]:
    def held_at_zero(cells: int | tuple[slice, int]) -> list[Change]:
        mean, spread = PRIOR_MEAN.copy(), PRIOR_SPREAD.copy()
        mean[cells], spread[cells] = 0, 1e-6
        return [(learning, "PRIOR_MEAN", mean), (learning, "PRIOR_SPREAD", spread)]

    neutral = np.zeros_like(PRIOR_MEAN)
    neutral[:, 0] = 1
    neutral[YES_BIAS] = 0
    timeless: list[Change] = [
        (scale, "recency_power", 0) for scale in (scales.OptionScale, scales.RangeScale)
    ]
    yield "no recency", [*timeless, (pooling, "ARRIVAL_POWER", 0)]
    yield "no experience", [(learning, "EXPERIENCE_POWER", 0)]
    yield "no accuracy", [(learning, "ACCURACY_POWER", 0)]
    yield "no bias", held_at_zero(YES_BIAS)
    yield "no crowd-size terms", held_at_zero((slice(None), 1))
    yield "no elapsed-time terms", held_at_zero((slice(None), 2))
    yield "priors never updated", [(learning, "PRIOR_SPREAD", PRIOR_SPREAD * 1e-6)]
    yield "neutral priors", [(learning, "PRIOR_MEAN", neutral)]


def with_guessers(question: Question, timeline: Timeline, every: int) -> Timeline:
    """Every so many forecasters answer binary questions at random."""
    if not every or question.type.width > 1:
        return timeline
    random = np.random.default_rng(abs(question.open_time))
    guesses = random.uniform(0.001, 0.999, timeline.values.shape)
    is_guesser = timeline.forecaster[:, None] % every == 0
    return replace(timeline, values=np.where(is_guesser, guesses, timeline.values))


def report_parts(scored: Scored, errors: Floats, timing: str) -> None:
    ranged = np.array([question.type.ranged for question, _, _ in scored])
    for parts, noun in ((2, "half"), (3, "third")):
        for number, rows in enumerate(np.array_split(np.arange(len(scored)), parts), 1):
            report(f"{noun} {number}", errors[rows][~ranged[rows]])
            if number > 1 and len(rows):
                alone = walk_forward([scored[row] for row in rows], timing)
                report(f"{noun} {number}, without earlier history", alone[~ranged[rows]])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--timing", choices=TIMINGS, default="average")
    parser.add_argument("--parts", action="store_true", help="Brier by when outcomes were known")
    parser.add_argument("--ablate", action="store_true", help="Brier with each idea taken out")
    parser.add_argument("--guessers", type=int, default=0, metavar="N", help="one in N guesses")
    options = parser.parse_args()

    questions = Source.from_path(options.folder / "questions.csv")
    forecasts = Source.from_path(options.folder / "forecasts.csv")
    contest = read_contest(questions, forecasts, ReadOptions()).contest(Rule())
    scored: Scored = []
    for question, real in contest.timelines():
        timeline = with_guessers(question, real, options.guessers)
        scores = score_question(question, timeline, options.timing)
        if scores.of(COMMUNITY):
            scored.append((question, timeline, scores))
    if not scored:
        parser.error("No question there has both an outcome and a forecast.")
    scored.sort(key=lambda each: each[0].known_time)
    ranged = np.array([question.type.ranged for question, _, _ in scored])
    binary = np.array([question.type.width == 1 for question, _, _ in scored])

    print(f"{'':34} questions community   skill    gain  90% interval")
    errors = walk_forward(scored, options.timing)
    report("Brier", errors[~ranged])
    if not binary[~ranged].all():
        report("Brier, binary only", errors[binary])
    report("CRPS", errors[ranged])
    if options.parts:
        report_parts(scored, errors, options.timing)
    if options.ablate:
        for label, changes in ablations():
            with ExitStack() as stack:
                for change in changes:
                    stack.enter_context(patch.object(*change))
                report(label, walk_forward(scored, options.timing)[~ranged])

    started = time.process_time()
    model = learn_skill([(question, timeline) for question, timeline, _ in scored])
    for question, timeline, _ in scored:
        skill_history(question, timeline, model)
    print(f"Learning and every history took {time.process_time() - started:.2f} s of CPU time.")


if __name__ == "__main__":
    main()

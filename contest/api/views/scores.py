from typing import Annotated, Any, TypedDict

import numpy as np
from rest_framework.exceptions import NotFound

from contest.api import finding, standings
from contest.api.endpoints import Request, endpoint
from contest.api.paging import LongPaging, Page, page, window
from contest.api.standings import ContestRule, Entry, Forecaster
from contest.api.values import spell_resolution
from contest.selectors import crowd, leaderboard
from scoring import Scores

NO_SCORES = "No such entrant has a score in this contest."
Error = Annotated[float, "The Brier score, or the CRPS on a range. Lower is better."]


class QuestionScore(Forecaster):
    coverage: float
    peer: float | None
    baseline: float | None
    relative: float | None
    log: float | None
    error: Error


class QuestionScores(Page):
    is_pending: Annotated[bool, "Whether a change has yet to reach these scores."]
    results: list[QuestionScore]


class EntrantScore(TypedDict):
    question: int
    title: str
    resolution: str
    weight: float
    score: Annotated[float | None, "The one that the rule counts, before its weight."]
    peer: float | None
    error: Error


class EntrantScores(Page):
    rule: ContestRule
    is_pending: bool
    entry: Annotated[Entry, "Its total is made from exactly these scores."]
    results: list[EntrantScore]


@endpoint("GET", query=LongPaging())
def list_question_scores(
    request: Request, question_id: int, query: dict[str, Any]
) -> QuestionScores:
    """List everyone's scores on a question, best first by the contest's rule.

    It is empty unless the question has an outcome.
    """
    question = finding.question(request.user, question_id)
    # Before a resolution, whether work is waiting is nobody's business.
    is_pending = bool(question.resolution) and crowd.scores_are_pending(question)
    stored = crowd.question_scores(question)
    scores, rule = stored[0] if stored else Scores.none(), question.contest.rule
    badness = scores.named(rule.score) * (1 if rule.lowest_wins else -1)
    shown = scores.take(np.argsort(badness, kind="stable")[window(query)])
    column = {name: values.tolist() for name, values in shown.columns().items()}
    people = leaderboard.people(question.contest, column["forecaster"])
    results: list[QuestionScore] = [
        {
            **standings.forecaster(people, number),
            "coverage": column["coverage"][row],
            "peer": column["peer"][row],
            "baseline": column["baseline"][row],
            "relative": column["relative"][row],
            "log": column["log"][row],
            "error": column["error"][row],
        }
        for row, number in enumerate(column["forecaster"])
    ]
    return {**page(request, query, len(scores)), "is_pending": is_pending, "results": results}


@endpoint("GET", query=LongPaging())
@leaderboard.consistently
def list_entrant_scores(
    request: Request, contest: str, entrant_id: int, query: dict[str, Any]
) -> EntrantScores:
    """List the scores behind an entrant's total, by question."""
    found = finding.contest(request.user, contest)
    is_pending = leaderboard.is_pending(found)
    board = leaderboard.board(found)
    entry = standings.entry(found, board, entrant_id) if board else None
    if board is None or entry is None:
        raise NotFound(NO_SCORES)
    [cards] = leaderboard.cards([(board, entrant_id)])
    shown = cards.take(window(query))
    fields = ("contest", "title", "type_name", "type_settings")
    questions = found.questions.only(*fields).in_bulk(shown.question.tolist())
    columns = (shown.question, shown.score, shown.peer, shown.error)
    return {
        **page(request, query, len(cards)),
        "rule": standings.contest_rule(board.rule, found.currency),
        "is_pending": is_pending,
        "entry": entry,
        "results": [
            {
                "question": pk,
                "title": questions[pk].title,
                "resolution": spell_resolution(questions[pk].type, board.counted[pk][0]),
                "weight": board.counted[pk][1],
                "score": score,
                "peer": peer,
                "error": error,
            }
            for pk, score, peer, error in zip(*(c.tolist() for c in columns), strict=True)
        ],
    }

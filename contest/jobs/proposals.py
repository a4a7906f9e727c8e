"""Who would move on the leaderboard if some resolutions were confirmed."""

import math
from contextlib import suppress
from functools import partial

import scoring
from contest.jobs.results import Store
from contest.models import Proposal
from contest.selectors import inputs, visibility
from contest.services import proposals, resolutions

_SHOWN = 20


def preview(proposal_id: int) -> Store:
    """Questions whose forecasts are still hidden are left out, or it would reveal them."""
    proposal = Proposal.objects.select_related("contest").get(pk=proposal_id)
    contest = proposal.contest
    stored = inputs.stored_scores(contest)
    scored = dict(zip(stored.ids, stored.questions, strict=True))
    questions = []
    for verdict in proposals.verdicts(proposal):
        if visibility.forecasts_are_visible(verdict.question):
            with suppress(scoring.InvalidInput):
                resolutions.apply(verdict, verdict.question)
                questions.append(verdict.question)
    for question, (spec, timeline) in zip(
        questions, inputs.timelines(contest, questions), strict=True
    ):
        scored.pop(question.pk, None)
        if spec.is_scored:
            scores = scoring.score_question(spec, timeline, contest.timing)
            scored[question.pk] = scoring.ScoredQuestion(spec.weight, spec.type.ranged, scores)

    before, after = (
        _by_entrant(scoring.rank_forecasters(each, stored.rule, stored.unranked))
        for each in (stored.questions, list(scored.values()))
    )
    rows: list[tuple[int, int, int, float | None, float | None]] = []
    for entrant in after | before:
        (rank, total), (new_rank, new_total) = (
            each.get(entrant, (0, None)) for each in (before, after)
        )
        rows.append((entrant, rank, new_rank, total, new_total))
    moved = sum(row[1] != row[2] for row in rows)
    # The top of the leaderboard as it would be, and anyone who would fall out of it.
    top = [row for row in rows if 0 < row[2] <= _SHOWN][:_SHOWN]
    fallen = [row for row in rows if 0 < row[1] <= _SHOWN and not 0 < row[2] <= _SHOWN][:_SHOWN]
    moves = {"questions": len(questions), "moved": moved, "rows": top + fallen}
    return partial(Proposal.objects.filter(pk=proposal_id).update, moves=moves)


def _by_entrant(standings: scoring.Standings) -> dict[int, tuple[int, float | None]]:
    columns = standings.forecaster.tolist(), standings.rank.tolist(), standings.total.tolist()
    return {
        entrant: (rank, None if math.isnan(total) else total)
        for entrant, rank, total in zip(*columns, strict=True)
        if entrant >= 0
    }

"""Track records and the site-wide leaderboard, from stored results."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from contest.models import Contest, Entrant, Question
from contest.models.blobs import digest
from contest.selectors import leaderboard
from contest.selectors.visibility import public_contests
from scoring import AGGREGATE_NAMES
from scoring.evidence import Evidence, gather_evidence
from scoring.overall import Overall, PeerTotals, rank_overall


class Scope:
    """The scored questions of some contests. `version` changes when anything in it does."""

    def __init__(self, contests: Sequence[Contest]) -> None:
        self.boards = leaderboard.boards(contests)
        self.contests = [contest for contest in contests if contest.pk in self.boards]
        self.version = digest(
            [(c.pk, c.revision, self.boards[c.pk].version) for c in self.contests]
        )

    def __hash__(self) -> int:
        return hash(self.version)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Scope) and other.version == self.version

    @property
    def is_pending(self) -> bool:
        return any(board.extras is None for board in self.boards.values())


def whole_site() -> Scope:
    return Scope(list(public_contests().order_by("pk")))


@lru_cache(maxsize=64)
def categories(scope: Scope) -> dict[str, list[int]]:
    """The ids of the scored questions in each category, by name."""
    counted = {pk for board in scope.boards.values() for pk in board.counted}
    found: dict[str, list[int]] = {}
    for pk, names in Question.objects.filter(contest__in=scope.boards).values_list(
        "pk", "categories"
    ):
        for name in names if pk in counted else ():
            found.setdefault(name, []).append(pk)
    return dict(sorted(found.items()))


def evidence(
    scope: Scope, chosen: Sequence[str] = (), person: tuple[str, Mapping[int, int]] | None = None
) -> Evidence | None:
    """For questions in any of the `chosen` categories, or all. None until there are results.

    `person` is a name, and their entrant id by contest id. It narrows all to what they answered.
    """
    ready = {board: board.extras.facts for board in scope.boards.values() if board.extras}
    if not ready:
        return None
    facts = list(ready.values())
    if chosen:
        ids = [pk for name in chosen for pk in categories(scope).get(name, ())]
        facts = [each.take(np.isin(each.question, ids)) for each in facts]
    cards = {}
    if person:
        name, entrants = person
        cards[name] = leaderboard.cards([(board, entrants[board.contest_id]) for board in ready])
        facts = [
            each.take(np.isin(each.question, own.question))
            for each, own in zip(facts, cards[name], strict=True)
        ]
    for number, name in AGGREGATE_NAMES.items():
        cards[name] = leaderboard.cards([(board, number) for board in ready])
    return gather_evidence(facts, cards)


@lru_cache(maxsize=2)
def overall(scope: Scope) -> Overall:
    """Accounts ranked across contests. Its forecaster numbers are user ids."""
    accounts = Entrant.objects.filter(contest__in=scope.boards, user__isnull=False)
    user_of = dict(accounts.values_list("pk", "user_id"))
    empty = np.empty(0, np.int64)
    rows = PeerTotals.stack(
        [PeerTotals(empty, np.empty(0), empty), *(b.peer_totals for b in scope.boards.values())]
    )
    users = np.array([user_of.get(number, 0) for number in rows.forecaster.tolist()], np.int64)
    return rank_overall(replace(rows, forecaster=users).take(users > 0))

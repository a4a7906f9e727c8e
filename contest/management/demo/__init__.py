"""The contests that `serve --demo` adds. Everything in them is generated."""

from collections.abc import Sequence
from decimal import Decimal

import numpy as np
from django.db import transaction
from django.utils import timezone

import scoring
from contest.jobs.runner import catch_up
from contest.management.demo import questions
from contest.management.demo.crowd import Simulation
from contest.models import Contest, Entrant, User
from contest.services import accounts, comments, imports, releases
from scoring.times import DAY, SECOND, to_micros

_NOTE = "This is a generated demo: the town, the questions and the forecasters are all made up."
_CRITERIA = "Decided by the *Demoville Gazette*'s report. If there is none, it is annulled."
_WITH_ACCOUNTS = 90
_BOTS = {7: "Base Rate Bot", 19: "Headline Bot"}


def create_demo() -> None:
    """Does nothing if the site has a demo already. Its accounts have no passwords."""
    if Contest.objects.filter(is_demo=True, is_ready=True).exists():
        return
    today = timezone.now().replace(hour=0, minute=0, second=0, microsecond=0)
    now, simulation = (
        to_micros(timezone.now()) // (3600 * SECOND) * 3600 * SECOND,
        Simulation(seed=11),
    )
    still_open, resolved = questions.ongoing(today)

    finished = _Demo(simulation, now, people=400, updates=0)
    finished.ask(questions.yes_or_no("in the year"), opens=-400, closes=-380, known=-20)
    prizes = {"prize_pool": Decimal(1000), "min_payout": Decimal(20)}
    rule = scoring.Rule(timing="spot", min_answers=10, **prizes)  # type: ignore[arg-type]
    blurb = "A finished one-shot contest, with prizes and final results."
    last_year = finished.save(
        "demo-finished", "Demoville: last year's predictions", blurb, rule, blind=True
    )
    releases.finalise(last_year, None, "All questions have resolved.")
    catch_up(last_year)

    blind = _Demo(simulation, now, people=60, updates=0)
    blind.ask(questions.yes_or_no("in the coming year")[::3], opens=-5, closes=60)
    blurb = "A one-shot contest. Answer once, before the close, without seeing the crowd."
    blind.save(
        "demo-blind", "Demoville: the year ahead", blurb, scoring.Rule(timing="spot"), blind=True
    )

    running = _Demo(simulation, now, people=_WITH_ACCOUNTS, updates=1.2)
    running.ask(still_open, opens=-45, closes=75)
    for index, topic in enumerate(resolved):
        running.ask([topic], opens=-190 + 3 * index, closes=-120 + 3 * index, known=-10)
    blurb = "An ongoing contest with every kind of question. Watch the crowd, and update as you go."
    contest = running.save("demo", "Demoville forecasting league", blurb, scoring.Rule())
    first = contest.questions.earliest("pk")
    for entrant in contest.entrants.filter(user__isnull=False, is_bot=False)[:1]:
        text = "A generated comment. Forecasters give their **reasoning** here, in Markdown."
        comments.post(entrant.user, first, text)  # type: ignore[arg-type]


class _Demo:
    def __init__(self, simulation: Simulation, now: int, people: int, updates: float) -> None:
        self.simulation, self.now, self.people, self.updates = simulation, now, people, updates
        self.questions: list[scoring.Question] = []
        self.entries: list[scoring.Entries] = []

    def ask(
        self, topics: Sequence[questions.Topic], opens: int, closes: int, known: int | None = None
    ) -> None:
        """Times are in days from now. Questions with no `known` are left unresolved."""
        start, end = self.now + opens * DAY, self.now + closes * DAY
        for topic in topics:
            entries, outcome = self.simulation.question(
                topic.type, self.people, (start, min(end, self.now)), self.updates
            )
            self.entries.append(entries)
            self.questions.append(
                scoring.Question(
                    id=str(len(self.questions) + 1),
                    type=topic.type,
                    open_time=start,
                    close_time=end,
                    resolution="" if known is None else outcome,
                    resolved_time=None if known is None else self.now + known * DAY,
                    title=topic.title,
                    unit=topic.unit,
                    categories=(topic.category,),
                    resolution_criteria=_CRITERIA,
                )
            )

    def save(
        self, slug: str, title: str, blurb: str, rule: scoring.Rule, blind: bool = False
    ) -> Contest:
        names, noise = self.simulation.names, self.simulation.noise
        steady = np.quantile(noise, 0.3)
        entrants = {
            number: scoring.Entrant(
                name=_BOTS.get(number, names[number]),
                is_bot=number in _BOTS,
                group="Regulars" if noise[number] < steady and number % 2 else "",
            )
            for number in range(self.people)
        }
        contest = Contest(
            slug=slug,
            title=title,
            description=f"{blurb} {_NOTE}",
            visibility=Contest.Visibility.PUBLIC,
            blind=blind,
            is_demo=True,
        )
        imports.import_contest(
            contest, scoring.Contest(self.questions, self.entries, entrants, rule)
        )
        _give_accounts(contest)
        catch_up(contest)
        return contest


@transaction.atomic
def _give_accounts(contest: Contest) -> None:
    """So that profiles and the site's leaderboard have someone in them."""
    contest.entrants.update(claim_code="")
    for entrant in contest.entrants.filter(is_bot=False).order_by("pk")[:_WITH_ACCOUNTS]:
        earlier = (
            Entrant.objects.filter(contest__is_demo=True, name=entrant.name)
            .exclude(user=None)
            .first()
        )
        if earlier:
            entrant.user = earlier.user
        elif not User.objects.filter(username__iexact=entrant.name).exists():
            entrant.user = accounts.create_user(entrant.name)
        entrant.save(update_fields=["user"])

"""Threads with a connection each. .ci/run runs these on both databases."""

import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from datetime import timedelta

import pytest
from django.db import connection, transaction
from django.utils import timezone

from contest.jobs import runner
from contest.models import Contest, Crowd, Entrant, Job, Leaderboard, Question, QuestionScores
from contest.services import contests, entrants, proposals, questions, resolutions, staleness
from contest.services.forecasts import Answer, NotAllowed, NotOpen, submit
from contest.services.resolutions import Verdict
from tests import build

pytestmark = pytest.mark.django_db(transaction=True)


@contextmanager
def threads():
    def closing_after(task, *arguments):
        try:
            return task(*arguments)
        finally:
            connection.close()

    with ThreadPoolExecutor(12) as pool:
        yield lambda *call: pool.submit(closing_after, *call)


def let_it_reach_the_lock():
    """If it has not got there yet, the test still holds, and only proves less."""
    time.sleep(0.3)


def test_a_forecast_that_waits_for_its_lock_until_the_close_is_refused():
    person = build.user()
    question = build.question(build.contest(), close_time=timezone.now() + timedelta(seconds=0.5))
    with threads() as start:
        with transaction.atomic():
            questions.lock(question)
            forecast = start(build.forecast, person, question, 0.5)
            time.sleep(0.6)
        with pytest.raises(NotOpen, match="closed"):
            forecast.result()


def test_a_forecast_that_waits_behind_a_resolution_is_refused():
    person, question = build.user(), build.question(build.contest())
    as_shown = Question.objects.get()
    with threads() as start:
        with transaction.atomic():
            build.resolve(question, "yes")
            forecast = start(build.forecast, person, as_shown, 0.5)
            let_it_reach_the_lock()
        with pytest.raises(NotOpen, match="resolved"):
            forecast.result()


def test_a_forecast_that_gets_in_ahead_of_a_resolution_is_scored():
    person, question = build.user(), build.question(build.contest())
    with threads() as start:
        with transaction.atomic():
            build.forecast(person, question, 0.5)
            resolution = start(build.resolve, Question.objects.get(), "yes")
            let_it_reach_the_lock()
        resolution.result()
    assert question.forecasts.get().made < Question.objects.get().resolved_time
    build.work()
    page = build.browser_of().get(f"/contests/{question.contest.slug}/leaderboard/")
    assert person.username in page.text


def test_storing_a_result_does_not_deadlock_with_an_organiser():
    question = build.question(build.contest())
    proposal = proposals.propose(question.contest, [Verdict(question, "yes")])
    job = Job.objects.get(kind="proposal")
    store = runner.compute(job)
    with threads() as start:
        with transaction.atomic():
            staleness.touch(question.contest)
            proposal.save()
            storing = start(runner.finish, job, store, time.time())
            let_it_reach_the_lock()
            proposals.close_questions(proposal, None)
        storing.result()
    assert Question.objects.get().status == "closed"


def results():
    return (
        dict(QuestionScores.objects.values_list("pk", "digest")),
        {pk: bytes(blob) for pk, blob in Crowd.objects.values_list("pk", "summary")},
        dict(Leaderboard.objects.values_list("pk", "digest")),
    )


def test_everything_at_once_ends_as_a_clean_run_would():
    people, cups = [build.user() for _ in range(5)], [build.contest(), build.contest()]
    asked = [build.question(cup) for _ in range(4) for cup in cups]
    submit(people[0], [Answer(question, [0.5]) for question in asked])
    stop = threading.Event()

    def fresh(chance, among):
        return Question.objects.get(pk=chance.choice(among).pk)

    def forecast(chance):
        answers = [Answer(fresh(chance, asked), [chance.uniform(0.1, 0.9)]) for _ in range(3)]
        with suppress(NotOpen, NotAllowed):
            submit(chance.choice(people), answers)

    def resolve(chance):
        question = fresh(chance, asked[:3])
        build.resolve(question, "yes")
        resolutions.undo(question, None)
        if chance.random() < 0.5:
            resolutions.reopen(question, None)
        else:
            build.resolve(question, chance.choice(["yes", "no", "annulled"]))

    def organise(chance):
        question = fresh(chance, asked)
        questions.update(question, None, {"weight": chance.choice([1, 2])})
        rule = {"timing": chance.choice(["spot", "average"])}
        contests.update(question.contest, None, rule, "To see")
        ruling = {"unranked": chance.random() < 0.3, "disqualified": chance.random() < 0.3}
        entrant = chance.choice(list(Entrant.objects.all()))
        entrants.rule_on(entrant, None, **ruling, group="", reason="To see")

    def work(chance):
        stale = list(runner.stale_jobs().values_list("pk", flat=True))
        assert not stale or runner.run(chance.choice(stale))

    def repeat(task, seed, times):
        chance = random.Random(seed)
        for _ in range(times):
            if stop.is_set():
                break
            task(chance)
            time.sleep(0.005)

    with threads() as start:
        workers = [start(repeat, work, seed, 10_000) for seed in range(3)]
        plan = [(forecast, 40), (resolve, 10), (organise, 10)] * 2
        others = [start(repeat, task, seed, times) for seed, (task, times) in enumerate(plan)]
        try:
            for each in others:
                each.result()
        finally:
            stop.set()
        for each in workers:
            each.result()
    build.work()
    raced = results()
    for cup in Contest.objects.all():
        staleness.rebuild(cup)
    build.work()
    assert results() == raced

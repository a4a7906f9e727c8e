"""Worker time: the change is made through the services, then its jobs are run and timed."""

from collections.abc import Callable, Sequence
from functools import partial

from benchmarks.measure import bare_read, in_process, report
from benchmarks.workloads import ACX_PEOPLE, NUMERIC, accounts, generate, store
from contest.jobs.runner import catch_up
from contest.models import Contest, Job, Question
from contest.services import resolutions, staleness
from contest.services.checkpoints import checkpoint
from contest.services.forecasts import Answer, submit
from scoring import Binary

# All that a resolution sets off in the quick lane.
SCORING = (Job.Kind.SCORES, Job.Kind.LEADERBOARD, Job.Kind.CROWD)


def main() -> None:
    for kind, people, forecasts in (
        (Binary(), ACX_PEOPLE, ACX_PEOPLE),
        (Binary(), 1000, 3000),
        (NUMERIC, 300, 1000),
        (Binary(), 30, 160),
        (Binary(), 10_000, 100_000),
        (NUMERIC, 10_000, 20_000),
    ):
        contest = store(f"{kind.name}-{forecasts}", generate(1, people, forecasts, kind))
        question = contest.questions.get()
        work = f"Resolve a {kind.name} question: {people:,} people, {forecasts:,} forecasts"
        _time(
            work,
            contest,
            [question],
            SCORING,
            partial(_correct, question),
            3 if people > 5000 else 7,
        )

    contest = store("open", generate(1, ACX_PEOPLE, ACX_PEOPLE))
    question, [account] = contest.questions.get(), accounts(contest, 1)
    one_more = partial(submit, account.user, [Answer(question, [0.4])])
    _time(
        "Update the Community Prediction, 3,295 forecasters", contest, [question], SCORING, one_more
    )

    contest = store("acx", generate(50, ACX_PEOPLE, ACX_PEOPLE, resolved=True))
    questions, rerank = list(contest.questions.all()), partial(staleness.rerank, contest)
    _time("Rebuild a leaderboard, 3,295 people × 50 questions", contest, questions, SCORING, rerank)
    _time(
        "The same, then its Skill Prediction and rank ranges", contest, questions, Job.Kind, rerank
    )

    contest = store("long", generate(2000, 1000, 75, resolved=True, stagger_days=0.5))
    questions = list(contest.questions.all())
    oldest = partial(_correct, questions[0])
    _time(
        "Correct the oldest of 2,000 resolutions: to the leaderboard",
        contest,
        questions,
        SCORING,
        oldest,
    )
    _time(
        "The same, to the Skill Prediction and rank ranges", contest, questions, Job.Kind, oldest, 3
    )


def _correct(question: Question) -> None:
    """To an outcome other than the present one."""
    question.refresh_from_db()
    outcomes = ("55", "60") if question.type.ranged else ("yes", "no")
    outcome = outcomes[question.resolution == outcomes[0]]
    resolutions.resolve(question.contest, None, [resolutions.Verdict(question, outcome)])


def _time(
    work: str,
    contest: Contest,
    questions: Sequence[Question],
    kinds: Sequence[Job.Kind] | type[Job.Kind],
    change: Callable[[], object],
    runs: int = 7,
) -> None:
    def before() -> None:
        change()
        checkpoint()

    cost = in_process(partial(catch_up, contest, kinds=kinds), before, runs)
    baseline = in_process(partial(bare_read, [question.pk for question in questions]), runs=3)
    report(work, cost, f"bare read {baseline.wall:.3f} s")

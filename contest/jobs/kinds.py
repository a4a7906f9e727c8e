"""Every kind of job, and how it is run."""

from collections.abc import Callable
from dataclasses import dataclass

from contest.jobs import bundles, mail, proposals, results, uploads
from contest.jobs.lanes import QUICK, SLOW
from contest.models import Job


@dataclass(frozen=True)
class Handler:
    compute: Callable[[int], results.Store]
    lane: str
    # Whether to drop a result if its input changed meanwhile. Otherwise newer than stored will do.
    latest_only: bool = False
    # The pause before it runs again, which turns a burst of changes into a few runs.
    rest_seconds: float = 0
    # Whether storing starts with the contest's lock, as an organiser's change does. Taking turns
    # there means that the two cannot deadlock, whichever other rows they go on to write.
    locks_contest: bool = True


HANDLERS: dict[str, Handler] = {
    Job.Kind.CROWD: Handler(results.crowd, QUICK, rest_seconds=0.6, locks_contest=False),
    Job.Kind.SCORES: Handler(results.scores, QUICK, latest_only=True),
    Job.Kind.LEADERBOARD: Handler(results.leaderboard, QUICK),
    Job.Kind.ANALYSIS: Handler(results.analysis, SLOW, rest_seconds=0.5),
    Job.Kind.UPLOAD: Handler(uploads.process, SLOW, latest_only=True),
    Job.Kind.PROPOSAL: Handler(proposals.preview, SLOW),
    Job.Kind.BUNDLE: Handler(bundles.current, SLOW),
    Job.Kind.RELEASE: Handler(bundles.release, SLOW, rest_seconds=1),
    Job.Kind.MAIL: Handler(mail.send_due, SLOW, rest_seconds=3),
}

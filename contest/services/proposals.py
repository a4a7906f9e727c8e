"""Resolutions that wait for the organiser to see their effect and confirm them."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone

from contest.models import Contest, Job, Proposal, User
from contest.services import resolutions, staleness
from contest.services.resolutions import Verdict

_KEEP = timedelta(days=1)


@transaction.atomic
def propose(contest: Contest, proposed: Sequence[Verdict]) -> Proposal:
    contest.proposals.filter(created__lt=timezone.now() - _KEEP).delete()
    proposal = contest.proposals.create(
        verdicts=[
            [each.question.pk, each.resolution, each.known and each.known.isoformat(), each.source]
            for each in proposed
        ]
    )
    staleness.request(Job.Kind.PROPOSAL, [proposal.pk], contest.pk)
    return proposal


def verdicts(proposal: Proposal) -> list[Verdict]:
    questions = proposal.contest.questions.in_bulk([row[0] for row in proposal.verdicts])
    return [
        Verdict(questions[pk], resolution, known and datetime.fromisoformat(known), source)
        for pk, resolution, known, source in proposal.verdicts
        if pk in questions
    ]


@transaction.atomic
def close_questions(proposal: Proposal, actor: User) -> None:
    """Stop forecasts on its open questions, so that the preview may use them."""
    staleness.touch(proposal.contest)
    Proposal.objects.filter(pk=proposal.pk).update(moves=None)
    staleness.request(Job.Kind.PROPOSAL, [proposal.pk], proposal.contest_id)
    for verdict in sorted(verdicts(proposal), key=lambda each: each.question.pk):
        resolutions.close_early(verdict.question, actor)


@transaction.atomic
def confirm(proposal: Proposal, actor: User) -> int:
    """Returns how many changed. A form sent again must not redo what has since been undone."""
    staleness.touch(proposal.contest)
    if Proposal.objects.filter(pk=proposal.pk, is_confirmed=False).update(is_confirmed=True):
        return resolutions.resolve(proposal.contest, actor, verdicts(proposal))
    return 0

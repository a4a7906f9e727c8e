"""Resolving: enter outcomes, see what they would do, then confirm."""

from django.contrib import messages
from django.db.models import Q
from django.db.models.functions import Coalesce
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from contest.display.text import DASH, count_text, score_text
from contest.models import Contest, Question
from contest.selectors import leaderboard, visibility
from contest.services import proposals, resolutions
from contest.web.access import UserRequest, for_organisers
from contest.web.forms.resolutions import VerdictForm
from contest.web.pages import PAGE_SIZE, Live, number_in, numbers_among, paged, reporting_errors


@for_organisers
def resolve(request: UserRequest, contest: Contest) -> HttpResponse:
    now, published = timezone.now(), visibility.published_questions(contest)
    is_due = Q(due_time__lte=now) | Q(due_time=None) & Question.status_filter("closed", now)
    lists = {
        "due": published.filter(is_due, resolution=""),
        "unresolved": published.filter(resolution=""),
        "resolved": published.exclude(resolution=""),
    }
    counts = {name: questions.count() for name, questions in lists.items()}
    show = request.GET.get("show", "")
    show = show if show in lists else "due" if counts["due"] else "unresolved"
    one = number_in(request, "question")
    chosen = published.filter(pk=one) if one else lists[show]
    page = paged(request, chosen.order_by(Coalesce("due_time", "close_time"), "pk"))
    if request.method == "POST":
        # What was sent, rather than the list, which may have moved on since it was drawn.
        ids = numbers_among(request.POST.getlist("id")[:PAGE_SIZE])
        forms = [VerdictForm(question, request.POST) for question in published.filter(pk__in=ids)]
        is_valid = all([form.is_valid() for form in forms])  # noqa: C419 (every form shows its errors)
        verdicts = [form.verdict for form in forms if form.verdict]
        if is_valid and verdicts:
            return redirect(proposals.propose(contest, verdicts))
        messages.error(
            request, "Choose at least one outcome." if is_valid else "Check the rows below."
        )
    else:
        forms = [VerdictForm(question) for question in page]
    context = {"forms": forms, "page": page, "counts": counts, "show": "" if one else show}
    return render(request, "manage/resolve.html", context)


@for_organisers
def proposal(request: UserRequest, contest: Contest, proposal_id: int) -> HttpResponse:
    proposed = get_object_or_404(contest.proposals, pk=proposal_id)
    if request.method == "POST" and "close" in request.POST:
        proposals.close_questions(proposed, request.user)
        return redirect(proposed)
    if request.method == "POST":
        with reporting_errors(request):
            changed = proposals.confirm(proposed, request.user)
            done = f"Resolved {count_text(changed, 'question')}."
            messages.success(request, done if changed else "That had been confirmed already.")
            return redirect("leaderboard", contest.slug)
    live = Live(request, proposed.moves)
    if live.is_current:
        return live.no_change()
    verdicts = proposals.verdicts(proposed)
    moves = proposed.moves or {}
    people = leaderboard.people(contest, [row[0] for row in moves.get("rows", [])])
    context = {
        "proposal": proposed,
        "live": live,
        "verdicts": verdicts,
        "hidden": sum(not visibility.forecasts_are_visible(each.question) for each in verdicts),
        "can_close": any(each.question.status == "open" for each in verdicts),
        "moves": [
            (
                people[entrant].name,
                *(f"{rank:,}" if rank else DASH for rank in (rank_before, rank_after)),
                *(DASH if total is None else score_text(total, contest.score) for total in totals),
            )
            for entrant, rank_before, rank_after, *totals in moves.get("rows", [])
        ],
    }
    return render(request, "manage/proposal.html", context)


@require_POST
@for_organisers
def undo(request: UserRequest, contest: Contest, question: Question) -> HttpResponse:
    resolutions.undo(question, request.user)
    messages.success(request, "The resolution is undone, and its scores are being removed.")
    return redirect(question)


@require_POST
@for_organisers
def reopen(request: UserRequest, contest: Contest, question: Question) -> HttpResponse:
    resolutions.reopen(question, request.user)
    messages.success(request, "The question is back on its schedule.")
    return redirect(question)

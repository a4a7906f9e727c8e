"""The home page, and a contest's own pages."""

from collections.abc import Mapping

from django.contrib import messages
from django.db.models import Count, Min, Q
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.crypto import constant_time_compare

from contest.display import rules
from contest.models import Contest, Event, Question, User
from contest.selectors import crowd, forecasts, visibility
from contest.selectors.visibility import Role
from contest.services import entrants
from contest.web.access import Request, in_contest
from contest.web.pages import Live, paged

_STATUSES = ("open", "upcoming", "closed", "resolved")


def home(request: Request) -> HttpResponse:
    page = paged(request, visibility.listed_contests(request.user).order_by("-pk"), 30)
    contests, now = list(page), timezone.now()
    is_open = Question.status_filter("open", now)
    tallies = (
        Question.objects.filter(contest__in=contests, is_draft=False)
        .order_by()
        .values("contest")
        .annotate(
            questions=Count("pk"),
            open=Count("pk", filter=is_open),
            resolved=Count("pk", filter=~Q(resolution="")),
            next_close=Min("close_time", filter=is_open),
        )
    )
    by_contest: dict[int, Mapping[str, object]] = {tally["contest"]: tally for tally in tallies}
    cards = [(contest, by_contest.get(contest.pk, {})) for contest in contests]
    cards.sort(key=lambda card: not card[1].get("open"))
    claimable = entrants.claimable_by_email(request.user) if isinstance(request.user, User) else ()
    return render(request, "home.html", {"page": page, "cards": cards, "claimable": claimable})


@in_contest()
def contest(request: Request, contest: Contest) -> HttpResponse:
    now, published = timezone.now(), visibility.published_questions(contest)
    filters = {status: Question.status_filter(status, now) for status in _STATUSES}
    counts = published.aggregate(**{name: Count("pk", filter=q) for name, q in filters.items()})
    status, search = request.GET.get("status", ""), request.GET.get("q", "").strip()
    chosen = published.filter(filters.get(status, Q()), title__icontains=search)
    unresolved_first = chosen.alias(is_resolved=~Q(resolution="")).order_by("is_resolved", "pk")
    page = paged(request, unresolved_first.defer("description", "resolution_criteria"))
    questions = list(page)
    headlines = crowd.headlines(questions)
    states = [(q.status, visibility.crowd_is_visible(q)) for q in questions]
    live = Live(request, contest.revision, counts, sorted(headlines.items()), states)
    if live.is_current:
        return live.no_change()

    own = forecasts.standing(request.user, questions)
    rows = [
        {
            "question": question,
            "status": question_status,
            "is_hidden": not is_visible,
            "crowd": headlines.get(question.pk),
            "own": question.pk in own and own[question.pk].describe(question),
        }
        for question, (question_status, is_visible) in zip(questions, states, strict=True)
    ]
    context = {"page": page, "rows": rows, "counts": counts, "status": status, "live": live}
    return render(
        request, "contest.html", context | {"total": sum(counts.values()), "search": search}
    )


@in_contest()
def contest_rules(request: Request, contest: Contest) -> HttpResponse:
    context = {
        "parts": rules.explain(contest.rule, contest.currency),
        "example": rules.worked_example(contest.rule),
        "amendments": contest.events.filter(kind=Event.Kind.AMENDMENT),
    }
    return render(request, "rules.html", context)


@in_contest(Role.MEMBER)
def audit_log(request: Request, contest: Contest) -> HttpResponse:
    events = contest.events.select_related("actor", "question", "entrant")
    return render(request, "log.html", {"page": paged(request, events)})


def join(request: Request, slug: str, code: str) -> HttpResponse:
    contest = get_object_or_404(Contest, slug=slug, is_ready=True)
    if not contest.invite_code or not constant_time_compare(code, contest.invite_code):
        raise Http404
    if visibility.role(request.user, contest) >= Role.MEMBER:
        return redirect(contest)
    if request.method == "POST" and isinstance(request.user, User):
        entrants.join(contest, request.user)
        messages.success(request, f"You have joined {contest.title}.")
        has_open = contest.questions.filter(Question.status_filter("open", timezone.now())).exists()
        return redirect("sheet" if has_open else "contest", slug)
    return render(request, "join.html", {"invited_to": contest})

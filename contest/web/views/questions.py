"""A question's page: its charts, your forecast, your scores and the comments."""

from functools import partial
from typing import Any

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.core.paginator import Page
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from contest.models import Contest, Event, Question, User
from contest.selectors import crowd, forecasts, sql, visibility
from contest.selectors.visibility import Role
from contest.services import comments
from contest.services.forecasts import Answer, Refused, submit
from contest.web.access import Request, UserRequest, in_contest
from contest.web.answers import AnswerBox, RangeBox, answer_box
from contest.web.forms.base import showing_errors
from contest.web.forms.comments import CommentForm
from contest.web.pages import Live, number_in, paged
from contest.web.question_panel import QuestionPanel

_COMMENTS_PER_PAGE = 20


@in_contest()
def question(request: Request, contest: Contest, question: Question) -> HttpResponse:
    if request.method != "POST":
        return _page(request, question)
    if not isinstance(request.user, User):
        return redirect_to_login(request.path)
    box = answer_box(question, None, request.POST)
    is_withdrawal = "withdraw" in request.POST
    if box.is_blank and not is_withdrawal:
        box.error = "Enter a forecast first."
    elif answer := Answer(question, None) if is_withdrawal else box.answer():
        try:
            submit(request.user, [answer])
        except Refused as refusal:
            box.error = str(refusal)
        else:
            messages.success(request, "Forecast withdrawn." if is_withdrawal else "Forecast saved.")
            return redirect(question)
    return _page(request, question, typed=box)


@in_contest()
def preview(request: Request, contest: Contest, question: Question) -> HttpResponse:
    """The curve that typed percentiles make. It saves nothing."""
    box = answer_box(question, None, request.GET)
    if not isinstance(box, RangeBox):
        raise Http404
    panel = QuestionPanel(question, crowd.crowds([question]).get(question.pk), [])
    return render(request, "answers/preview.html", {"preview": panel.preview(box)})


@require_POST
@in_contest(signed_in=True)
def comment(request: UserRequest, contest: Contest, question: Question) -> HttpResponse:
    form = CommentForm(request.POST)
    if form.is_valid():
        with showing_errors(form):
            comments.post(request.user, question, **form.cleaned_data)
            messages.success(request, "Comment posted.")
            return redirect(f"{question.get_absolute_url()}#comments")
    return _page(request, question, comment_form=form)


@require_POST
@in_contest(signed_in=True)
def remove_comment(
    request: UserRequest, contest: Contest, question: Question, comment_id: int
) -> HttpResponse:
    found = get_object_or_404(
        visibility.comments(request.user, request.role, question), pk=comment_id
    )
    if found.author_id != request.user.pk and request.role != Role.ORGANISER:
        raise PermissionDenied("Only its author or an organiser can remove a comment.")
    comments.remove(found, request.user)
    messages.success(request, "Comment removed.")
    return redirect(f"{question.get_absolute_url()}#comments")


def _page(
    request: Request,
    question: Question,
    typed: AnswerBox | None = None,
    comment_form: CommentForm | None = None,
) -> HttpResponse:
    contest, status = request.contest, question.status
    visible = crowd.crowds([question]).get(question.pk)
    is_pending = bool(question.resolution) and crowd.scores_are_pending(question)
    is_hidden = not visibility.crowd_is_visible(question)
    live = Live(
        request, contest.revision, status, is_hidden, visible and visible.digest, is_pending
    )
    if live.is_current:
        return live.no_change()

    history = forecasts.histories(request.user, [question])[question.pk]
    panel = QuestionPanel(question, visible, history)
    box = typed or (answer_box(question, panel.standing) if status == "open" else None)
    page = _comments(request, question)
    context: dict[str, Any] = {
        "question": question,
        "status": status,
        "is_hidden": is_hidden,
        "reveal_time": visibility.reveal_time(question),
        "is_pending": is_pending,
        "live": live,
        "panel": panel,
        "box": box,
        "preview": panel.preview(box) if isinstance(box, RangeBox) else None,
        "clarifications": partial(question.events.filter, kind=Event.Kind.CLARIFICATION),
        "page": page,
        "comments": [(each, visibility.attached_forecast(request.user, each)) for each in page],
        "comment_form": comment_form,
        # Bots write whole reports, and drawing a page of them in full would take seconds.
        "expanded": number_in(request, "comment"),
    }
    return render(request, "question.html", context, status=400 if typed or comment_form else 200)


def _comments(request: Request, question: Question) -> Page:
    if not sql.rows("SELECT 1 FROM contest_comment WHERE question_id = %s LIMIT 1", question.pk):
        return paged(request, [])
    readable = visibility.comments(request.user, request.role, question)
    return paged(request, readable.select_related("author", "forecast"), _COMMENTS_PER_PAGE)

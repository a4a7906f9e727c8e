"""Writing questions, one by one or in bulk."""

from datetime import timedelta
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from contest.display.text import count_text
from contest.models import Contest, Question
from contest.services import questions, uploads
from contest.web.access import UserRequest, for_organisers
from contest.web.forms.base import showing_errors
from contest.web.forms.questions import BulkQuestionsForm, ClarificationForm, QuestionForm
from contest.web.forms.uploads import SpellingForm
from contest.web.pages import paged, reporting_errors


@for_organisers
def question_list(request: UserRequest, contest: Contest) -> HttpResponse:
    if request.method == "POST":
        published = questions.publish_drafts(contest)
        messages.success(request, f"Published {count_text(published, 'question')}.")
        return redirect(request.path)
    context = {
        "page": paged(request, contest.questions.defer("description", "resolution_criteria")),
        "drafts": contest.questions.filter(is_draft=True).count(),
    }
    return render(request, "manage/questions.html", context)


@for_organisers
def new_question(request: UserRequest, contest: Contest) -> HttpResponse:
    form = QuestionForm(request.POST or None, initial=_usual_times(contest))
    if form.is_valid() and form.kind:
        with showing_errors(form):
            question = Question(**form.question_fields())
            question.set_type(form.kind)
            questions.add(contest, request.user, [question])
            messages.success(request, "Question added.")
            return redirect(request.path if "another" in request.POST else question)
    return render(request, "manage/question.html", {"form": form})


@for_organisers
def edit_question(request: UserRequest, contest: Contest, question: Question) -> HttpResponse:
    initial = QuestionForm.initial_for(question)
    # A form drawn before the first forecast sends the type. A change is refused, not dropped.
    is_locked = question.is_locked and "type" not in request.POST
    form = QuestionForm(request.POST or None, initial=initial, is_locked=is_locked)
    if form.is_valid():
        with showing_errors(form):
            questions.update(question, request.user, form.question_fields(), form.kind)
            messages.success(request, "Question saved.")
            return redirect(question)
    return render(request, "manage/question.html", {"form": form, "question": question})


@for_organisers
def clarify(request: UserRequest, contest: Contest, question: Question) -> HttpResponse:
    form = ClarificationForm(request.POST or None)
    if form.is_valid():
        with showing_errors(form):
            questions.clarify(question, request.user, form.cleaned_data["text"])
            messages.success(request, "Clarification added.")
            return redirect(question)
    return render(request, "manage/clarify.html", {"form": form, "question": question})


@require_POST
@for_organisers
def delete_question(request: UserRequest, contest: Contest, question: Question) -> HttpResponse:
    with reporting_errors(request):
        questions.delete(question)
        messages.success(request, "Question deleted.")
    return redirect("manage_questions", contest.slug)


@for_organisers
def bulk_questions(request: UserRequest, contest: Contest) -> HttpResponse:
    form = BulkQuestionsForm(
        request.POST or None, request.FILES or None, initial=_usual_times(contest)
    )
    if form.is_valid():
        data = form.cleaned_data
        with showing_errors(form):
            read = uploads.read_questions(
                contest,
                upload=data["file"],
                text=data["text"],
                times=(data["open_time"], data["close_time"]),
                options={name: data[name] for name in SpellingForm.base_fields},
            )
            for question in read:
                question.is_draft = data["is_draft"]
            questions.add(contest, request.user, read)
            messages.success(request, f"Added {count_text(len(read), 'question')}.")
            return redirect("manage_questions", contest.slug)
    return render(request, "manage/bulk.html", {"form": form})


def _usual_times(contest: Contest) -> dict[str, Any]:
    """From now until the latest question closes, or for a fortnight."""
    now = timezone.now().replace(second=0, microsecond=0)
    latest = (
        contest.questions.filter(close_time__gt=now).values_list("close_time", flat=True).last()
    )
    return {"open_time": now, "close_time": latest or now.replace(minute=0) + timedelta(days=14)}

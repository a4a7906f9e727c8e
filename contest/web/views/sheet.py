"""The answer sheet: every open question on one page, with one Save."""

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from contest.display.text import count_text
from contest.models import Contest, Event, Question, User
from contest.selectors import crowd, forecasts, visibility
from contest.services.forecasts import Refused, submit
from contest.web.access import Request, in_contest
from contest.web.answers import AnswerBox, RangeBox, answer_box
from contest.web.pages import numbers_among, paged
from contest.web.question_panel import QuestionPanel

SHEET_SIZE = 200


@in_contest()
def sheet(request: Request, contest: Contest) -> HttpResponse:
    published = visibility.published_questions(contest)
    refused: list[AnswerBox] = []
    if request.method == "POST":
        if not isinstance(request.user, User):
            return redirect_to_login(request.get_full_path())
        ids = numbers_among(name[1:] for name in request.POST if name[:1] == "q")[: 2 * SHEET_SIZE]
        asked = published.filter(pk__in=ids).defer("description", "resolution_criteria")
        boxes = [answer_box(question, None, request.POST) for question in asked]
        saved = _save(request.user, [box for box in boxes if box.is_touched])
        refused = [box for box in boxes if box.error]
        if not refused:
            changes = f"Saved {count_text(saved, 'change')}." if saved else "Nothing had changed."
            messages.success(request, changes)
            return redirect(request.get_full_path())
        problem = f"{count_text(len(refused), 'answer')} could not be saved: see below."
        messages.error(request, f"{problem} Any other changes were saved.")

    page = paged(
        request, published.filter(Question.status_filter("open", timezone.now())), SHEET_SIZE
    )
    kept = {box.question.pk: box for box in refused}
    questions = sorted({*page, *(box.question for box in refused)}, key=lambda each: each.pk)
    own = forecasts.standing(request.user, questions)
    headlines = crowd.headlines(questions)
    ranged = crowd.crowds([question for question in questions if question.type.ranged])
    notes: dict[int | None, list[Event]] = {}
    for note in contest.events.filter(kind=Event.Kind.CLARIFICATION):
        notes.setdefault(note.question_id, []).append(note)
    rows = []
    for question in questions:
        box = kept.get(question.pk) or answer_box(question, own.get(question.pk))
        preview = None
        if isinstance(box, RangeBox):
            preview = QuestionPanel(question, ranged.get(question.pk), []).preview(box)
        rows.append((question, box, preview, headlines.get(question.pk), notes.get(question.pk)))
    context = {
        "page": page,
        "rows": rows,
        "answered": len(own),
        "refused": refused,
        "first_close": min((question.close_time for question in page), default=None),
    }
    return render(request, "sheet.html", context, status=400 if refused else 200)


def _save(user: User, boxes: list[AnswerBox]) -> int:
    """One bad or late answer must not cost someone the rest, so it is set aside."""
    pending = [(box, answer) for box in boxes if (answer := box.answer())]
    while pending:
        try:
            return submit(user, [answer for _, answer in pending], only_changes=True)
        except Refused as refusal:
            for index, message in refusal.messages.items():
                pending[index][0].error = message
            pending = [(box, answer) for box, answer in pending if not box.error]
    return 0

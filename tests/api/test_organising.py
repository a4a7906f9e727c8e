import pytest

from contest.models import Question
from tests import build
from tests.api.support import KINDS, fault

FORM = "application/x-www-form-urlencoded"
SETTINGS = {
    "binary": {"scaling": dict.fromkeys(("range_min", "range_max", "zero_point"))},
    "multiple_choice": {"options": ["Red", "Green", "Blue"]},
    "numeric": {"scaling": {"range_min": 0, "range_max": 100}},
    "discrete": {
        "scaling": {"range_min": -0.5, "range_max": 3.5},
        "inbound_outcome_count": 4,
        "open_upper_bound": True,
    },
    "date": {"scaling": {"range_min": 1.9e9, "range_max": 2e9}},
}


def create(caller, contest, name="binary", **fields):
    question = {"type": name, "scheduled_close_time": "2999-01-01T00:00:00", "options": None}
    question |= {"inbound_outcome_count": 200, "open_lower_bound": None} | SETTINGS[name] | fields
    body = {"title": "What?", "default_project": contest.pk, "question": question}
    return caller.post("posts/create/", body)


@pytest.mark.parametrize("name", KINDS)
def test_a_draft_takes_forecasts_once_approved(contest, organiser, player, name):
    post = create(organiser, contest, name, resolution_criteria="This.", fine_print="That.").json()
    question = Question.objects.get(pk=post["id"])
    assert (question.type, question.resolution_criteria) == (KINDS[name], "This.\n\nThat.")
    assert (post["curation_status"], post["question"]["status"]) == ("draft", "upcoming")
    assert organiser.read(f"posts/{question.pk}/") == post
    assert player.get(f"posts/{question.pk}/").status_code == 404

    path, times = f"posts/{question.pk}/approve/", b"scheduled_close_time=2998-01-01T12%3A00%3A00"
    for _ in range(2):
        assert organiser.post(path, times, content_type=FORM).status_code == 204
    assert player.question(question)["scheduled_close_time"] == "2998-01-01T12:00:00Z"
    assert player.forecast(question).status_code == 201
    assert fault(organiser.post(path, {"scheduled_close_time": "2997-01-01"})) == (400, None)


@pytest.mark.parametrize(
    ("name", "fields", "at_fault"),
    [
        ("binary", {"scheduled_close_time": "2000-01-01"}, "scheduled_close_time"),
        ("binary", {"scheduled_close_time": "9999-12-31T23:59:59-12:00"}, "scheduled_close_time"),
        ("binary", {"open_time": "0001-01-01T00:00:00"}, "open_time"),
        ("binary", {"question_weight": -1}, "question_weight"),
        ("binary", {"title": "a\0b"}, "title"),
        ("binary", {"title": "a" * 501}, "title"),
        ("binary", {"type": "conditional"}, "type"),
        ("binary", {"resolution_criteria": "a" * 50_000, "fine_print": "b"}, "resolution_criteria"),
        ("multiple_choice", {"options": ["A", "A", "B"]}, "options"),
        ("multiple_choice", {"options": None}, "options"),
        ("numeric", {"scaling": None}, "scaling.range_min"),
        ("numeric", {"scaling": {"range_min": 0, "range_max": 1e308}}, "scaling.range_max"),
        ("numeric", {"inbound_outcome_count": 50}, "inbound_outcome_count"),
        ("discrete", {"scaling": {"range_min": 0, "range_max": 3}}, "scaling.range_min"),
        ("discrete", {"inbound_outcome_count": 8}, "inbound_outcome_count"),
        ("date", {"scaling": {"range_min": 0, "range_max": 1e15}}, "scaling.range_min"),
    ],
)
def test_a_bad_question_names_its_field(contest, organiser, name, fields, at_fault):
    assert fault(create(organiser, contest, name, **fields)) == (400, f"question.{at_fault}")
    assert not Question.objects.exists()


def test_a_refused_approval_leaves_a_draft(contest, organiser):
    draft = build.question(contest, is_draft=True)
    reply = organiser.post(f"posts/{draft.pk}/approve/", {"scheduled_close_time": "2000-01-01"})
    assert fault(reply) == (400, "scheduled_close_time")
    assert Question.objects.get().is_draft


def test_resolving_and_undoing(contest, organiser, player):
    question = build.question(contest, KINDS["numeric"])

    def resolve(outcome, known=None):
        body = {"resolution": outcome, "actual_resolve_time": known}
        return organiser.post(f"questions/{question.pk}/resolve/", body)

    for outcome in ("120", "above_upper_bound", "nan", True):
        assert fault(resolve(outcome)) == (400, "resolution")
    assert fault(resolve("40", "2999-01-01T00:00:00")) == (400, "actual_resolve_time")
    assert resolve(40).status_code == 200
    assert fault(resolve("50")) == (400, "resolution")
    assert organiser.post(f"questions/{question.pk}/unresolve/").status_code == 200
    read = player.question(question)
    assert (read["status"], read["resolution"]) == ("closed", None)

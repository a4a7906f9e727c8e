import pytest
from django.urls import reverse

from tests import build
from tests.web.browsing import visit

SHEET = "Name,Email,Q1\nAnn,ANN@example.org,80\nBob,someone@example.org,40"


@pytest.fixture
def contest(organiser):
    made = build.contest("cup", organiser, visibility="private", timing="spot")
    build.question(made)
    return made


def link_of(entrant):
    return reverse("claim", args=[entrant.pk, entrant.claim_code])


def test_a_matching_name_attaches_nothing(organiser, contest, bob):
    build.upload(contest, organiser, SHEET)
    assert not bob.entries.exists()
    assert "Claim it" not in visit(bob, "/")
    assert visit(bob, contest).status == 404


def test_an_account_and_an_import_of_one_name_stay_two_people(organiser, contest):
    build.forecast(organiser, contest.questions.get(), 0.5)
    build.upload(contest, organiser, "Name,Q1\nOlive,80")
    found = dict(contest.entrants.values_list("name", "user"))
    assert found == {"Olive": organiser.pk, "Olive (2)": None}


def test_a_link_claims_once_and_admits_to_the_contest(organiser, contest, ann, bob):
    link = link_of(build.upload(contest, organiser, SHEET).entrants.get(name="Bob"))
    late = visit(ann, link)
    page = visit(bob, link).press("Claim it")
    assert "You: 40%" in page
    assert late.press("Claim it").status == 404
    assert not ann.entries.exists()


def test_nobody_claims_a_second_entry(organiser, contest, bob):
    first, second = build.upload(contest, organiser, SHEET).entrants.all()
    visit(bob, link_of(first)).press("Claim it")
    assert "only one" in visit(bob, link_of(second)).press("Claim it").errors
    assert list(bob.entries.all()) == [first]


def test_a_verified_address_claims_its_entry(organiser, contest, ann):
    build.upload(contest, organiser, SHEET)
    assert "You: 80%" in visit(ann, "/").press("Claim it")
    assert ann.entries.get().email == ""


def test_an_unverified_address_claims_and_learns_nothing(organiser, contest):
    impostor = build.reader("Ann", verified=False)
    entrant = build.upload(contest, organiser, SHEET).entrants.get(name="Ann")
    assert "Cup" not in visit(impostor, "/")
    response = build.browser_of(impostor).post(reverse("claim_by_email", args=[entrant.pk]))
    assert response.status_code == 404


def test_a_claimed_log_stands_on_its_latest_row_whatever_their_order(organiser, contest, ann):
    rows = ["1,Ann,2030-10-01T10:00Z,0.9", "1,Ann,2030-10-01T08:00Z,0.2"]
    upload = build.upload(contest, organiser, "\n".join(["question,forecaster,time,value", *rows]))
    assert "You: 90%" in visit(ann, link_of(upload.entrants.get())).press("Claim it")
    assert visit(ann, contest.questions.get()).texts(".history b") == ["90%", "20%"]

from contest.models import Comment
from contest.models.comment import MAX_COMMENT_LENGTH
from contest.services import accounts
from tests import build
from tests.api.support import Caller, fault


def comment(caller, question, text="Because.", **fields):
    return caller.post("comments/create/", {"on_post": question.pk, "text": text, **fields})


def texts(caller, question):
    return [each["text"] for each in caller.read("comments/", post=question.pk)["results"]]


def test_a_bots_comment_stays_with_it_and_the_organisers(contest, organiser, player, visitor):
    question, bot = build.question(contest), Caller(accounts.create_bot(build.user(), "Bot"))
    comment(bot, question, "    Indented.", parent=None)
    comment(bot, question, "Shared.", is_private=False, parent=7)
    assert texts(bot, question) == texts(organiser, question) == ["Shared.", "    Indented."]
    assert texts(player, question) == texts(visitor, question) == ["Shared."]


def test_the_forecast_of_that_moment_shows_to_others_after_the_close(
    contest, player, visitor, time_machine
):
    def attached(caller):
        listed = caller.read("comments/", post=question.pk)["results"]
        return [
            each["included_forecast"] and each["included_forecast"]["summary"] for each in listed
        ]

    question = build.question(contest)
    player.forecast(question, probability_yes=0.75)
    made = comment(player, question, included_forecast=True).json()
    assert made["included_forecast"]["forecast_values"] == [0.25, 0.75]
    comment(player, question, included_forecast=False)
    player.forecast(question, probability_yes=0.1)
    assert (attached(player), attached(visitor)) == ([None, "75%"], [None, None])
    time_machine.move_to(question.close_time)
    assert attached(visitor) == [None, "75%"]


def test_authors_and_organisers_delete(contest, organiser, player):
    question, other = build.question(contest), Caller(build.user())
    public, private = (comment(player, question, is_private=p).json()["id"] for p in (False, True))
    assert other.call("DELETE", f"comments/{public}/").status_code == 403
    hidden, unknown = (other.call("DELETE", f"comments/{pk}/") for pk in (private, private + 1))
    assert (hidden.status_code, hidden.content) == (404, unknown.content)
    assert player.call("DELETE", f"comments/{private}/").status_code == 204
    assert organiser.call("DELETE", f"comments/{public}/").status_code == 204
    assert not Comment.objects.exists()


def test_text_has_limits(contest, player):
    question = build.question(contest)
    assert comment(player, question, "😀" * MAX_COMMENT_LENGTH).status_code == 201
    for text in ("a" * (MAX_COMMENT_LENGTH + 1), "", " \n", "a\0b", None, ["a"]):
        assert fault(comment(player, question, text)) == (400, "text")

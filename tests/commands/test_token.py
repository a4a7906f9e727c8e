import re

from contest.models import Token, User


def holder(done):
    assert re.fullmatch(r"\w+\n", done.out)
    return Token.objects.get(digest=Token.digest_of(done.out.strip())).user


def test_it_prints_only_a_token(foretally, ann):
    assert holder(foretally("token", "ann")) == holder(foretally("token", "ANN", "--create")) == ann
    assert (User.objects.count(), User.objects.get().is_admin) == (1, False)


def test_it_creates_admins_and_bots_that_have_no_password(foretally, ann):
    admin = holder(foretally("token", "root", "--create", "--admin"))
    bot = holder(foretally("token", "Annbot", "--create", "--bot-of", "Ann"))
    assert (admin.is_admin, bot.is_admin, bot.owner) == (True, False, ann)
    assert not admin.has_usable_password()


def test_a_bad_name_creates_nothing(foretally):
    done = foretally("token", "a@example.org", "--create")
    assert (done.code, done.out, User.objects.count()) == (1, "", 0)


def test_it_revokes(foretally, ann):
    foretally("token", "Ann")
    assert foretally("token", "Ann", "--revoke").out == ""
    assert not Token.objects.exists()

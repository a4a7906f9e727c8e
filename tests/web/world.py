"""A site with something on every page, and a walk over its whole URL map."""

from contextlib import contextmanager
from functools import cache
from inspect import unwrap
from itertools import product
from types import SimpleNamespace

from django.db import transaction
from django.urls import URLResolver, get_resolver, reverse

from contest.services import accounts, comments, entrants, outbox, proposals, questions
from contest.services.resolutions import Verdict
from scoring import MultipleChoice
from tests import build
from tests.conftest import forget_drawn_pages

forget_caches = unwrap(forget_drawn_pages)


@cache
def routes():
    """The parameters of every route outside the API, by its name."""
    everything = get_resolver().url_patterns
    return _routes([each for each in everything if not str(each.pattern).startswith("api")], ())


def _routes(patterns, parameters):
    found = {}
    for each in patterns:
        names = (*parameters, *each.pattern.regex.groupindex)
        if isinstance(each, URLResolver):
            found |= _routes(each.url_patterns, names)
        else:
            assert each.name not in {None, *found}
            found[each.name] = names
    return found


@contextmanager
def undone():
    """Afterwards, the database is as it was."""
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def cast():
    """The two rivals forecast alike, until a test says otherwise."""
    people = SimpleNamespace(
        **{name.lower(): build.reader(name) for name in ("Organiser", "Player", "Outsider")},
        rivals=[build.reader("Rival"), build.reader("Twin")],
        admin=build.user("Admin", is_admin=True),
        anonymous=None,
    )
    for host in (people.organiser, people.outsider):
        accounts.set_rights(host, is_admin=False, is_host=True)
    return people


class World:
    """A contest that is half over. `text` goes into everything that people can type."""

    def __init__(self, slug, people, text="text", **settings):
        self.people, self.text = people, text
        about = {"title": f"{slug} {text}", "description": text, "currency": text[:8]}
        settings = {"timing": "spot", "prize_pool": 100, **about, **settings}
        self.contest = contest = build.contest(slug, people.organiser, **settings)
        for member in (people.player, *people.rivals):
            entrants.join(contest, member)
        self.resolved, self.open = self.ask(), self.ask()
        self.draft = build.question(contest, title=f"Draft {text}", is_draft=True)
        self.upload = self.add_sheet("Cy")
        self.preview = self.add_sheet("Di", confirm=False)
        self.settle(self.resolved)
        for question in self.open:
            build.lean(people.player, question, 0.6)
        build.lean(people.organiser, self.open[0], 0.3)
        self.comment = comments.post(people.player, self.open[0], text)
        questions.clarify(self.open[0], people.organiser, text)
        self.proposal = proposals.propose(contest, [Verdict(self.open[0], "yes", None, text)])
        build.release(contest, text)
        self.unclaimed = self.upload.entrants.order_by("pk").first()
        self.rival = contest.entrants.get(user=people.rivals[0])
        self.asked = [*self.open[:3], self.resolved[0]]

    def ask(self):
        text, first = self.text, self.contest.questions.count()
        words = {"description": text, "resolution_criteria": text, "unit": text[:40]}
        kinds = list(build.KINDS)
        kinds[1] = MultipleChoice(("Red", text, "Blue"))
        return [
            build.question(
                self.contest, kind, title=f"{text} {number}?", categories=[text], **words
            )
            for number, kind in enumerate(kinds, first)
        ]

    def add_sheet(self, name, *, confirm=True):
        quoted = self.text.replace('"', '""')
        rows = (f'1,"{quoted} {name}{n}",0.{n + 1},"{quoted}"' for n in range(5))
        sheet = "\n".join(["question,forecaster,value,group", *rows])
        return build.upload(self.contest, self.people.organiser, sheet, confirm=confirm)

    def settle(self, asked):
        players = {self.people.organiser: 0.2, self.people.player: 0.8}
        for question, outcome in zip(asked, build.KINDS.values(), strict=True):
            for person, towards in (players | dict.fromkeys(self.people.rivals, 0.5)).items():
                build.lean(person, question, towards)
            build.resolve(question, outcome)

    def values(self, name):
        """What to put in each of a route's parameters. The first of each go together."""
        codes = {
            "join": self.contest.invite_code,
            "claim": self.unclaimed.claim_code,
            "unsubscribe": outbox.unsubscribe_code(self.people.player),
            "first_admin": accounts.setup_code(),
        }
        return {
            "slug": [self.contest.slug],
            "question_id": [question.pk for question in self.asked],
            "entrant_id": [self.unclaimed.pk, self.rival.pk],
            "comment_id": [self.comment.pk],
            "proposal_id": [self.proposal.pk],
            "upload_id": [self.preview.pk, self.upload.pk],
            "number": [1],
            "user_id": [self.people.player.pk, self.people.rivals[0].pk],
            "code": [codes.get(name)],
            "key": ["spent"],
            "uidb36": ["1"],
        }

    def address(self, name, **instead):
        values = {key: options[0] for key, options in self.values(name).items()} | instead
        return reverse(name, kwargs={key: values[key] for key in routes()[name]})

    def addresses(self):
        """(route name, address) for every route. One with a new parameter fails here."""
        found = []
        for name, parameters in routes().items():
            values = self.values(name)
            for chosen in product(*(values[key] for key in parameters)):
                found.append((name, reverse(name, args=chosen)))
        return found

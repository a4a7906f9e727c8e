"""A request for every route, for the tests of who may do and see what."""

from dataclasses import dataclass
from typing import Any

from django.urls import URLResolver

from contest.api import urls
from contest.models import Comment, Contest, Question
from tests.api.support import VALUES


@dataclass
class Targets:
    contest: Contest
    question: Question
    draft: Question
    resolved: Question
    entrant: int
    comment: Comment

    def requests(self) -> dict[str, tuple[Any, ...]]:
        """(method, path, body), by the name of the view."""
        home, pk = f"contests/{self.contest.slug}", self.question.pk
        question = {"type": "binary", "title": "New?", "scheduled_close_time": "2999-01-01"}
        reads = {
            "schema": "schema/",
            "page": "docs/",
            "get_me": "users/me/",
            "list_contests": "contests/",
            "get_site_leaderboard": "leaderboard/",
            "get_site_track_record": "track-record/",
            "list_posts": f"posts/?tournaments={self.contest.slug}&include_cp_history=true",
            "get_post": f"posts/{pk}/",
            "list_comments": f"comments/?post={pk}",
            "list_question_scores": f"questions/{pk}/scores/",
            "get_contest": f"{home}/",
            "get_leaderboard": f"{home}/leaderboard/",
            "get_track_record": f"{home}/track-record/",
            "list_entrant_scores": f"{home}/entrants/{self.entrant}/scores/",
            "get_entrant_track_record": f"{home}/entrants/{self.entrant}/track-record/",
            "get_bundle": f"{home}/bundle.zip",
            "get_leaderboard_file": f"{home}/leaderboard.csv",
            "list_releases": f"{home}/releases/",
            "get_release_bundle": f"{home}/releases/1/bundle.zip",
        }
        writes = {
            "forecast": ("questions/forecast/", [{"question": pk, **VALUES["binary"]}]),
            "withdraw": ("questions/withdraw/", [{"question": pk}]),
            "create_comment": ("comments/create/", {"on_post": pk, "text": "Hm."}),
            "create_post": (
                "posts/create/",
                {"default_project": self.contest.pk, "question": question},
            ),
            "approve_post": (f"posts/{self.draft.pk}/approve/", {}),
            "resolve": (f"questions/{pk}/resolve/", {"resolution": "yes"}),
            "unresolve": (f"questions/{self.resolved.pk}/unresolve/",),
        }
        made = {name: ("GET", path) for name, path in reads.items()}
        made |= {name: ("POST", *rest) for name, rest in writes.items()}
        made["delete_comment"] = ("DELETE", f"comments/{self.comment.pk}/")
        assert made.keys() == set(_views(urls.urlpatterns)), "Add the new route here."
        return made


def _views(patterns):
    for pattern in patterns:
        if isinstance(pattern, URLResolver):
            yield from _views(pattern.url_patterns)
        else:
            yield getattr(pattern.callback, "cls", pattern.callback).__name__

"""Every page and API route that answers a GET, signed in and out, at four sizes."""

import re
import statistics
from collections.abc import Iterator, Sequence

from django.urls import URLPattern, URLResolver, get_resolver

from benchmarks.clients import connected, get, new_site, seconds_to_catch_up
from benchmarks.workloads import ACX_PEOPLE, Account, accounts, generate, store
from contest.models import Contest
from contest.services import releases
from tests.site import Site

SIZES = {
    "small": (5, 20, 20),
    "acx": (50, ACX_PEOPLE, 3014),
    "ten-times-acx": (50, 33_000, 30_000),
    "2000-questions": (2000, 1000, 75),
}
_SHOWN = 8

# The first time, the median of the rest, the path, and whether the viewer is signed in.
Timing = tuple[float, float, str, bool]


def main() -> None:
    site = new_site()
    with site.serving():
        for size, shape in SIZES.items():
            finished = store(f"{size}-finished", generate(*shape, resolved=True))
            running = store(f"{size}-running", generate(*shape))
            organisers = [_organiser(contest) for contest in (finished, running)]
            releases.finalise(finished, None)
            seconds_to_catch_up()
            times = [
                timing
                for contest, organiser in zip((finished, running), organisers, strict=True)
                for path in _paths(contest, organiser)
                for viewer in (None, organiser)
                if (timing := _time(site, path, viewer))
            ]
            _summarise(size, times)


def _time(site: Site, path: str, viewer: Account | None) -> Timing | None:
    """None if it is not for that viewer, or takes no GET."""
    with connected(site) as send:
        statuses, took = zip(*(send(get(path, viewer)) for _ in range(5)), strict=True)
    seconds_to_catch_up()
    if max(statuses) >= 500:
        raise SystemExit(f"{path} failed.\n{site.log}")
    return (
        (took[0], statistics.median(took[1:]), path, bool(viewer)) if statuses[0] == 200 else None
    )


def _organiser(contest: Contest) -> Account:
    [account] = accounts(contest, 1)
    account.user.is_admin = True
    account.user.save()
    return account


def _routes(patterns: Sequence[URLPattern | URLResolver], prefix: str = "/") -> Iterator[str]:
    for each in patterns:
        if isinstance(each, URLResolver):
            yield from _routes(each.url_patterns, prefix + str(each.pattern))
        else:
            yield prefix + str(each.pattern)


def _paths(contest: Contest, account: Account) -> Iterator[str]:
    question, entrant = contest.questions.earliest("pk").pk, account.user.entries.get().pk
    values = {"slug": contest.slug, "name": contest.slug, "number": 1, "user_id": account.user.pk}
    values |= {"question_id": question, "post_id": question, "entrant_id": entrant}
    for route in _routes(get_resolver("contest.urls").url_patterns):
        if "^" not in route and set(re.findall(r"(\w+)>", route)) <= values.keys():
            yield re.sub(r"<(?:\w+:)?(\w+)>", lambda found: str(values[found[1]]), route)
    yield f"/contests/{contest.slug}/leaderboard/?q=trant+1"
    yield f"/contests/{contest.slug}/entrants/{entrant}/?with=Entrant+7"
    yield f"/api/posts/?tournaments={contest.slug}&limit=100"


def _summarise(size: str, times: list[Timing]) -> None:
    typical = statistics.median(again for _, again, _, _ in times)
    print(
        f"{size}: {len(times)} replies, median {typical * 1000:.0f} ms. The slowest (first, again):"
    )
    slowest = {*sorted(times)[-_SHOWN:], *sorted(times, key=lambda each: each[1])[-_SHOWN // 2 :]}
    for first, again, path, is_signed_in in sorted(slowest, reverse=True):
        who = " (signed in)" * is_signed_in
        print(
            f"  {first * 1000:5.0f} ms {again * 1000:5.0f} ms  {path}{who}",
            flush=True,
        )

"""Requests a second, from four clients on the same cores as `serve` and its workers."""

import random
import statistics
from collections.abc import Callable

from benchmarks.clients import Call, get, hammer, new_site, post_json, seconds_to_catch_up
from benchmarks.measure import of_processes, report
from benchmarks.workloads import ACX_PEOPLE, accounts, generate, store


def main() -> None:
    running = store("running", generate(50, ACX_PEOPLE, ACX_PEOPLE))
    finished = store("finished", generate(50, ACX_PEOPLE, ACX_PEOPLE, resolved=True))
    players, veterans = accounts(running, 500), accounts(finished, 500)
    ids, pick = list(running.questions.values_list("pk", flat=True)), random.Random(8).choice
    page, board = (
        running.questions.earliest("pk").get_absolute_url(),
        "/contests/finished/leaderboard/",
    )

    def forecasts(questions: list[int]) -> Call:
        body = [{"question": pk, "probability_yes": pick(range(1, 100)) / 100} for pk in questions]
        return post_json("/api/questions/forecast/", pick(players), body)

    site = new_site()
    with site.serving() as server:

        def run(
            work: str, next_call: Callable[[], Call], seconds: float = 4, clients: int = 4
        ) -> None:
            hammer(site, next_call, 0.5, clients)
            with of_processes(server.pid) as cost:
                times = hammer(site, next_call, seconds, clients)
            note = f"{len(times) / cost.wall:5.0f}/s"
            if next_call().body:
                note += f"; results caught up {seconds_to_catch_up():.2f} s later"
            cost.wall, cost.cpu = statistics.median(times), cost.cpu / len(times)
            report(work, cost, note)

        run("Baseline: a view that does nothing", lambda: get("/nothing"))
        run("Baseline: a view that reads a question's 3,295 rows", lambda: get(f"/rows/{ids[0]}"))
        run("A question with its history, API", lambda: get(f"/api/posts/{ids[0]}/", pick(players)))
        run("A question's page, signed out", lambda: get(page))
        run("A question's page, signed in", lambda: get(page, pick(players)))
        listing = "/api/posts/?tournaments=running&limit=20"
        run(
            "20 questions with their Community Predictions, API",
            lambda: get(listing, pick(players)),
        )
        run(
            "50 questions on a contest's page, signed in",
            lambda: get("/contests/running/", pick(players)),
        )
        run("A leaderboard page, signed out", lambda: get(f"{board}?page={pick(range(1, 67))}"))
        run(
            "A leaderboard page, signed in",
            lambda: get(f"{board}?page={pick(range(1, 67))}", pick(veterans)),
        )
        run("A leaderboard page, API", lambda: get(f"/api{board}", pick(veterans)))
        run("The whole leaderboard, API", lambda: get(f"/api{board}?limit=4000", pick(veterans)))
        run("The whole leaderboard, CSV", lambda: get("/contests/finished/leaderboard.csv"))
        run("Single forecasts on one question, API", lambda: forecasts(ids[:1]), seconds=15)
        run("Single forecasts across 50 questions, API", lambda: forecasts([pick(ids)]), seconds=15)
        run("50 forecasts in one request, one client", lambda: forecasts(ids), clients=1)

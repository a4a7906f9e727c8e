"""The deadline rush: everyone saves a whole answer sheet through the web form, then reloads it."""

import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from benchmarks.clients import connected, get, new_site, post_form, seconds_to_catch_up
from benchmarks.measure import of_processes, report
from benchmarks.workloads import ACX_PEOPLE, accounts, generate, store
from contest.models import Forecast

SECONDS = 115
SHEET = "/contests/rush/answer/"


def main() -> None:
    contest = store("rush", generate(50, 1, 1))
    people = accounts(contest, ACX_PEOPLE, claim=False)
    names = [f"q{pk}" for pk in contest.questions.values_list("pk", flat=True)]
    random = np.random.default_rng(8)
    arrivals = np.sort(random.uniform(0, SECONDS, len(people)))
    percents = random.integers(1, 100, (len(people), len(names))).tolist()
    site, before = new_site(), Forecast.objects.count()

    def save(person: int) -> tuple[bool, float, float]:
        """Times count from when they meant to arrive, so a queue cannot hide a delay."""
        due = start + arrivals[person]
        time.sleep(max(due - time.perf_counter(), 0))
        with connected(site) as send:
            fields = dict(zip(names, percents[person], strict=True))
            saved, _ = send(post_form(SHEET, people[person], fields))
            save_time = time.perf_counter() - due
            shown, _ = send(get(SHEET, people[person]))
        return (saved, shown) == (302, 200), save_time, time.perf_counter() - due

    with site.serving() as server:
        with connected(site) as send:
            for person in people[:20]:
                send(get(SHEET, person))
        start = time.perf_counter() + 0.5
        with of_processes(server.pid) as cost, ThreadPoolExecutor(64) as pool:
            is_fine, save_times, whole_times = np.array(list(pool.map(save, range(len(people))))).T
        caught_up = seconds_to_catch_up()
    report(f"{len(people):,} people each save 50 answers", cost)
    print(f"Errors: {int((is_fine == 0).sum())}. Stored: {Forecast.objects.count() - before:,}.")
    for label, times in (("The save", save_times), ("With the page that follows", whole_times)):
        print(f"{label}: median {np.median(times):.3f} s, p99 {np.quantile(times, 0.99):.3f} s.")
    print(f"Results caught up {caught_up:.2f} s later.")

"""How throughput changes from one worker to two: rescoring 200 large questions."""

from benchmarks.clients import new_site, seconds_to_catch_up
from benchmarks.workloads import ACX_PEOPLE, generate, store
from contest.services import staleness
from tests.site import stop

QUESTIONS = 200


def main() -> None:
    contest = store("many", generate(QUESTIONS, ACX_PEOPLE, ACX_PEOPLE, resolved=True))
    site, workers = new_site(), []
    try:
        for count in (1, 2):
            workers.append(site.start("worker"))
            times = []
            # The first round waits for the new worker to start, so it is not counted.
            for _ in range(4):
                staleness.rebuild(contest)
                times.append(seconds_to_catch_up())
            took = sorted(times[1:])[1]
            print(
                f"Workers: {count}. {took:.1f} s, {QUESTIONS / took:.1f} questions a second.",
                flush=True,
            )
    finally:
        for worker in workers:
            stop(worker)

"""Timing things, and printing a line for each."""

import resource
import statistics
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
from django.db import connection


@dataclass
class Cost:
    """`cpu` leaves out PostgreSQL's and Redis's own processes."""

    wall: float = 0
    cpu: float = 0
    megabytes: float = 0

    def __str__(self) -> str:
        return f"{self.wall:8.3f} s {self.cpu:8.3f} s CPU {self.megabytes:5.0f} MB"


def report(work: str, cost: Cost, note: str = "") -> None:
    print(f"{work:<66}{cost}  {note}", flush=True)


def median(costs: Sequence[Cost]) -> Cost:
    wall, cpu = (
        statistics.median(getattr(each, name) for each in costs) for name in ("wall", "cpu")
    )
    return Cost(wall, cpu, max(each.megabytes for each in costs))


def in_process(
    work: Callable[[], object], before: Callable[[], object] = lambda: None, runs: int = 5
) -> Cost:
    costs = []
    for _ in range(runs):
        before()
        with suppress(OSError):
            Path("/proc/self/clear_refs").write_text("5")  # Restarts the count of peak memory.
        wall, cpu = time.perf_counter(), time.process_time()
        work()
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
        costs.append(Cost(time.perf_counter() - wall, time.process_time() - cpu, peak))
    return median(costs)


@contextmanager
def of_processes(pid: int) -> Iterator[Cost]:
    """What a process and its children spend meanwhile. Memory is their total at the end."""
    family = [psutil.Process(pid), *psutil.Process(pid).children(recursive=True)]

    def cpu() -> float:
        return sum(sum(process.cpu_times()[:2]) for process in family)

    cost = Cost(-time.perf_counter(), -cpu())
    yield cost
    cost.wall += time.perf_counter()
    cost.cpu += cpu()
    cost.megabytes = sum(_own_bytes(process) for process in family) / 1e6


def _own_bytes(process: psutil.Process) -> int:
    """Where the system can say, memory that processes share is split between them."""
    memory = process.memory_full_info()
    return getattr(memory, "pss", memory.rss)


def bare_read(question_ids: Sequence[int]) -> int:
    """The baseline: fetch those questions' forecasts, and do nothing with them."""
    query = "SELECT entrant_id, time, data FROM contest_forecast WHERE question_id = %s"
    with connection.cursor() as cursor:
        return sum(len(cursor.execute(query, [pk]).fetchall()) for pk in question_ids)

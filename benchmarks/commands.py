"""Commands, each as a process of its own, at ACX's size and ten times it."""

import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
from django.conf import settings

from benchmarks.measure import Cost, bare_read, in_process, median, report
from benchmarks.workloads import ACX_PEOPLE
from contest.management.base import migrate
from contest.models import Question
from tests.site import MANAGE

QUESTIONS = 50


def main() -> None:
    migrate()
    folder = settings.DATA_DIR.parent
    for label, people, runs in (("small", 30, 3), ("ACX", ACX_PEOPLE, 3), ("10 × ACX", 33_000, 1)):
        files, slug = _write_sheet(folder, people), f"sheet-{people}"
        imported = median([_run("import_contest", f"{slug}-{run}", *files) for run in range(runs)])
        ids = list(Question.objects.filter(contest__slug=f"{slug}-0").values_list("pk", flat=True))
        baseline = in_process(lambda ids=ids: bare_read(ids), runs=1)
        note = f"{bare_read(ids):,} forecasts; bare read {baseline.wall:.3f} s"
        report(f"import_contest, {label}", imported, note)
        out = folder / "out"
        for work, *arguments in (
            ("score", "score", *files),
            ("score --out", "score", *files, "--out", out),
            ("export_contest", "export_contest", f"{slug}-0", "--out", out),
            ("score on that export", "score", out / "questions.csv", out / "forecasts.csv"),
            ("recompute", "recompute", f"{slug}-0"),
        ):
            report(f"{work}, {label}", median([_run(*arguments) for _ in range(runs)]))
    report("token", median([_run("token", "someone", "--create") for _ in range(3)]))
    report("backup of all the above", _run("backup", folder / "backup"))
    empty = {"DATABASE_URL": "", "FORETALLY_DATA_DIR": str(folder / "restored")}
    report("restore of it, into SQLite", _run("restore", folder / "backup", **empty))


def _write_sheet(folder: Path, people: int) -> tuple[Path, Path]:
    random = np.random.default_rng(people)
    leans = random.normal(0, 1.2, QUESTIONS)
    percents = (
        (100 / (1 + np.exp(-random.normal(leans, 1, (people, QUESTIONS))))).round().clip(1, 99)
    )
    percents[random.random(percents.shape) < 0.085] = np.nan
    titles = [f"Will event {number} happen?" for number in range(QUESTIONS)]
    outcomes = np.where(random.logistic(size=QUESTIONS) < leans, "yes", "no")
    paths = folder / "questions.csv", folder / "sheet.csv"
    pd.DataFrame({"title": titles, "resolution": outcomes}).to_csv(paths[0], index=False)
    pd.DataFrame(percents, columns=titles).astype("Int64").to_csv(paths[1], index=False)
    return paths


def _run(*arguments: object, **environment: str) -> Cost:
    started = time.perf_counter()
    # Through a shell, so that the child's peak memory does not start from this process's.
    command = ["sh", "-c", '"$@" || exit', "sh", sys.executable, MANAGE, *map(str, arguments)]
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, env=os.environ | environment
    ) as child:
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise SystemExit(f"{arguments[0]} failed.")
    return Cost(
        time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000
    )

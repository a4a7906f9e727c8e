"""A steady stream of forecasts and resolutions over the API, and the audit that follows it."""

import csv
import random
import threading
import time
from collections import Counter
from http.client import HTTPException

from tests.operations import inside
from tests.operations.outside import Visitor, call, query
from tests.site import wait_until

RECOVERY_SECONDS = 30
# These close one by one under the stream, and are resolved, undone and resolved again.
_CLOSING = [4 + 2 * number for number in range(8)]
# These are resolved while they are open.
_INTERRUPTED = [3600] * 8
_STAYING_OPEN = [3600] * 4


class Traffic:
    def __init__(self, site):
        site.run("migrate")
        self.site = site
        self.cup = call(site, inside.open_cup, _CLOSING + _INTERRUPTED + _STAYING_OPEN)
        self.keys = {pk: key for pk, key, _ in self.cup["questions"]}
        # By question: when it was shut, at the latest.
        self.shut = {pk: close for pk, _, close in self.cup["questions"]}
        self.open_question = self.cup["questions"][-1][0]
        # (question, forecaster, value, when it was sent)
        self.acknowledged = []
        self.resolutions = []
        # Requests that failed, other than by a refusal.
        self.faults = []

    def __enter__(self):
        self._stopping = threading.Event()
        tasks = [self._forecast] * 3 + [self._resolve] * 2
        self._threads = [
            threading.Thread(target=self._repeat, args=[task, random.Random(seed)])
            for seed, task in enumerate(tasks)
        ]
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *_):
        self.stop()

    def stop(self):
        self._stopping.set()
        for thread in self._threads:
            thread.join()

    def flow(self, forecasts=40):
        """Wait until that many more forecasts, and some resolutions, have been acknowledged."""
        wanted = len(self.acknowledged) + forecasts, len(self.resolutions) + 3
        wait_until(
            lambda: len(self.acknowledged) >= wanted[0] and len(self.resolutions) >= wanted[1], 90
        )

    def as_admin(self):
        return Visitor(self.site, {"Cookie": f"sessionid={self.cup['session']}"})

    def stale_jobs(self):
        return query(self.site, "SELECT kind, target FROM contest_job WHERE stale_since > 0")

    def audit(self):
        """Call it once the stream has stopped. The workers must catch up by themselves first,
        since `export_contest` would do what they had left."""
        wait_until(lambda: not self.stale_jobs(), RECOVERY_SECONDS)
        site, exported, scored = self.site, self.site.folder / "export", self.site.folder / "score"
        shown = Visitor(site).get("/contests/cup/leaderboard.csv").text
        site.run("export_contest", "cup", "--out", exported)
        site.run("score", exported / "questions.csv", exported / "forecasts.csv", "--out", scored)

        stored = Counter(
            (row["question"], row["forecaster"], float(row["value"]))
            for row in _rows((exported / "forecasts.csv").read_text("utf-8-sig"))
        )
        for question, name, value, sent in self.acknowledged:
            assert stored[self.keys[question], name, value] == 1
            assert sent < self.shut[question]
        assert call(site, inside.late_forecasts) == []

        for name in ("scores.csv", "leaderboard.csv", "track-record.json"):
            assert (exported / name).read_text() == (scored / name).read_text()
        expected = _rows((scored / "leaderboard.csv").read_text("utf-8-sig"))
        assert _totals(_rows(shown.removeprefix("\ufeff"))) == _totals(expected) != []
        assert call(site, inside.wrong_crowds, str(exported)) == []
        if "DATABASE_URL" not in site.environment:
            assert query(site, "PRAGMA integrity_check") == [("ok",)]
        assert "deadlock" not in site.log

    def _repeat(self, task, chance):
        while not self._stopping.is_set():
            try:
                task(chance)
            except (OSError, HTTPException) as error:
                self.faults.append(repr(error))
                time.sleep(0.1)

    def _forecast(self, chance):
        name, token = chance.choice(list(self.cup["people"].items()))
        # Questions are tried until a little after they shut, to race that.
        question = chance.choice([pk for pk, shut in self.shut.items() if time.time() < shut + 2])
        value, sent = chance.uniform(0.01, 0.99), time.time()
        body = [{"question": question, "probability_yes": value}]
        if self._post(token, "/api/questions/forecast/", body, refusal=405):
            self.acknowledged.append((question, name, value, sent))
        time.sleep(0.02)

    def _resolve(self, chance):
        ids = list(self.keys)
        reached = ids[len(_CLOSING) : -len(_STAYING_OPEN)][: 2 + len(self.resolutions) // 6]
        question = chance.choice(reached + [pk for pk in ids if self.shut[pk] < time.time()])
        path, token = f"/api/questions/{question}/", self.cup["admin"]
        self._post(token, path + "unresolve/", {}, refusal=400)
        verdict = {"resolution": chance.choice(["yes", "yes", "no", "no", "annulled"])}
        if question == reached[0]:
            # So that there is always a leaderboard.
            verdict = {"resolution": chance.choice(["yes", "no"])}
        if self._post(token, path + "resolve/", verdict, refusal=400):
            self.shut[question] = min(self.shut[question], time.time())
            self.resolutions.append(question)
        time.sleep(0.4)

    def _post(self, token, path, body, refusal):
        reply = Visitor(self.site, {"Authorization": f"Token {token}"}).post_json(path, body)
        if reply.status >= 300 and reply.status != refusal:
            raise HTTPException(path, reply.status)
        return reply.status < 300


def _rows(text):
    return list(csv.DictReader(text.splitlines()))


def _totals(rows):
    return sorted((row["rank"], row["total"], row["answered"]) for row in rows if row["rank"])

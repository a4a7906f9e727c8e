"""docs/api.md says what the API does. .ci/check-api runs its Python example."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest

from contest.models import Question
from tests import build
from tests.api.support import KINDS, schema

TEXT = (Path(__file__).parents[2] / "docs" / "api.md").read_text()


def examples(language):
    return re.findall(rf"^```{language}\n(.*?)^```", TEXT, re.MULTILINE | re.DOTALL)


@pytest.mark.django_db(transaction=True, reset_sequences=True)
def test_the_curl_examples_work(live_server, organiser):
    contest = build.contest("demo", organiser.user)
    *asked, resolved = (build.question(contest, k, categories=["Weather"]) for k in KINDS.values())
    organiser.forecast(resolved)
    build.resolve(resolved, "2031-01-01")
    build.work()

    variables = {"API": f"{live_server.url}/api", "TOKEN": organiser.key, "no_proxy": "*"}
    command = ["bash", "-ec", "".join(examples("sh"))]
    done = subprocess.run(command, env=os.environ | variables, capture_output=True, check=False)
    assert done.returncode == 0, (done.stdout[-500:], done.stderr)
    assert [question.forecasts.count() for question in asked] == [1, 2, 1, 1]
    assert b"base rate" in done.stdout
    assert Question.objects.get(title__contains="goals").resolution == "3"


def test_the_error_example_is_a_real_one(contest, player):
    pk = build.question(contest).pk
    body = [{"question": pk, "probability_yes": value} for value in (0.5, "half")]
    assert [player.post("questions/forecast/", body).json()] == [*map(json.loads, examples("json"))]


def test_every_route_is_listed():
    paths = schema()["paths"].items()
    routes = {f"{m.upper()} {path.removeprefix('/api')}" for path, each in paths for m in each}
    assert set(re.findall(r"`((?:GET|POST|DELETE) /\S*)`", TEXT)) == routes

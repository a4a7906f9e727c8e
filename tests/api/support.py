"""A caller of the API. Every reply that it gets is checked against the schema."""

import json
from functools import cache

from django.test import Client
from django.urls import Resolver404, resolve
from jsonschema import Draft202012Validator

from contest.services import accounts
from scoring import Binary, Date, Discrete, MultipleChoice, Numeric

KINDS = {
    "binary": Binary(),
    "multiple_choice": MultipleChoice(("Red", "Green", "Blue")),
    "numeric": Numeric(0, 100),
    "discrete": Discrete(0, 3, open_upper=True),
    "date": Date(1_900_000_000, 2_000_000_000),
}
EVEN_CDF = [step / 200 for step in range(201)]
VALUES = {
    "binary": {"probability_yes": 0.75},
    "multiple_choice": {"probability_yes_per_category": {"Blue": 0.2, "Red": 0.5, "Green": 0.3}},
    "numeric": {"continuous_cdf": EVEN_CDF},
    "discrete": {"continuous_cdf": [0, 0.2, 0.55, 0.8, 0.95]},
    "date": {"continuous_cdf": EVEN_CDF},
}


@cache
def schema():
    return Client().get("/api/schema/").json()


@cache
def operations():
    """The schema's, by the name of their view."""
    every = (each for path in schema()["paths"].values() for each in path.values())
    return {each["operationId"]: each for each in every}


class Caller:
    def __init__(self, user=None):
        self.user, self.key = user, user and accounts.create_token(user)
        self.client = Client(headers={"Authorization": f"Token {self.key}"} if user else {})

    def call(self, method, path, body=b"", content_type="application/json", **extra):
        data = body if isinstance(body, bytes) else json.dumps(body)
        reply = self.client.generic(method, f"/api/{path}", data, content_type, **extra)
        _check(reply, method)
        return reply

    def get(self, path, **query):
        return self.call("GET", path, query_params=query)

    def post(self, path, body=b"", **extra):
        return self.call("POST", path, body, **extra)

    def read(self, path, **query):
        reply = self.get(path, **query)
        assert reply.status_code == 200, reply.content
        return reply.json()

    def question(self, question):
        return self.read(f"posts/{question.pk}/")["question"]

    def listed(self, **query):
        return [post["id"] for post in self.read("posts/", **query)["results"]]

    def forecast(self, question, **value):
        value = value or VALUES[question.type_name]
        return self.post("questions/forecast/", [{"question": question.pk, **value}])


def fault(reply):
    """The status, and the fields that are named."""
    return reply.status_code, *(error["field"] for error in reply.json()["errors"])


def _check(reply, method):
    try:
        view = resolve(reply.request["PATH_INFO"]).func.cls
    except (Resolver404, AttributeError):
        return
    if method.lower() in view.http_method_names:
        content = operations()[view.__name__]["responses"][str(reply.status_code)].get("content")
        assert reply["Content-Type"] in content if content else not reply.content
        if content and reply["Content-Type"] == "application/json":
            shape = content["application/json"]["schema"] | {"components": schema()["components"]}
            Draft202012Validator(shape).validate(reply.json())

"""Print a running demo's schema with real ids in it, so that a fuzzer reaches real objects.

python -m tests.api.fuzzing SITE ORGANISER_TOKEN
"""

import json
import sys
from urllib.request import ProxyHandler, Request, build_opener


def main(site, token):
    def call(path, body=None):
        headers = {"Authorization": f"Token {token}", "Content-Type": "application/json"}
        request = Request(f"{site}/api/{path}", body and json.dumps(body).encode(), headers)
        with build_opener(ProxyHandler({})).open(request) as reply:
            return json.load(reply)

    contests = call("contests/")["results"]
    posts = call("posts/?limit=100")["results"]
    still_open = call("posts/?tournaments=demo&statuses=open&limit=100")["results"]
    by_type = {post["question"]["type"]: post["question"] for post in still_open}
    new_post = {
        "default_project": still_open[0]["projects"]["default_project"]["id"],
        "title": "How many?",
        "question": {
            "type": "discrete",
            "scheduled_close_time": "2999-01-01T00:00:00Z",
            "scaling": {"range_min": -0.5, "range_max": 3.5},
        },
    }
    drafts = [call("posts/create/", new_post)["id"] for _ in range(5)]
    new_comment = {"on_post": by_type["binary"]["id"], "text": "Because."}
    of_each_sort = {(p["question"]["type"], p["question"]["status"]): p["id"] for p in posts}
    questions = [*of_each_sort.values(), *drafts]
    leaders = call("contests/demo/leaderboard/?limit=5")["results"]
    real = {
        **dict.fromkeys(("contest", "tournaments"), tuple(each["slug"] for each in contests)),
        **dict.fromkeys(("post_id", "question_id", "post", "on_post"), questions),
        **dict.fromkeys(("forecaster_id", "not_forecaster_id"), (call("users/me/")["id"],)),
        "question": [question["id"] for question in by_type.values()],
        "default_project": [each["id"] for each in contests],
        "entrant_id": [-1, *(row["entrant"] for row in leaders)],
        "comment_id": [call("comments/create/", new_comment)["id"] for _ in range(5)],
        "category": call("track-record/")["categories"],
        "resolution": ["yes", "annulled", "2", "above_upper_bound"],
        "number": [1],
    }

    schema = call("schema/")
    for operation in (each for path in schema["paths"].values() for each in path.values()):
        for parameter in operation.get("parameters", ()):
            if values := real.get(parameter["name"]):
                parameter["schema"] = _favouring(parameter["schema"], values)
    for name in ("NewForecast", "Withdrawal", "NewComment", "NewPost", "Resolution"):
        fields = schema["components"]["schemas"][name]["properties"]
        for field in fields.keys() & real.keys():
            if "type" in fields[field]:
                fields[field] = _favouring(fields[field], real[field])
    for path, body in (
        ("questions/forecast/", [_valid_forecast(question) for question in by_type.values()]),
        ("comments/create/", new_comment),
        ("posts/create/", new_post),
    ):
        content = schema["paths"][f"/api/{path}"]["post"]["requestBody"]["content"]
        content["application/json"]["examples"] = {"real": {"value": body}}
    print(json.dumps(schema))


def _favouring(schema, values):
    if schema["type"] == "array":
        return schema | {"items": _favouring(schema["items"], values)}
    return {"anyOf": [{"type": schema["type"], "enum": list(values)}, schema]}


def _valid_forecast(question):
    if options := question.get("options"):
        value = {"probability_yes_per_category": dict.fromkeys(options, 1 / len(options))}
    elif scaling := question.get("scaling"):
        edges = scaling["continuous_range"]
        points = [{"percentile": p, "value": edges[int(p * len(edges))]} for p in (0.3, 0.7)]
        value = {"percentiles": points}
    else:
        value = {"probability_yes": 0.4}
    return {"question": question["id"], **value}


if __name__ == "__main__":
    main(*sys.argv[1:])

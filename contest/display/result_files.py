"""The result files, which `score`, `export_contest` and bundles all write alike."""

import json
from collections.abc import Callable
from dataclasses import asdict
from typing import IO

from django.template import Context, Engine

from contest import paths
from contest.display import leaderboard, track
from contest.display.rules import SCORE_MEANINGS
from scoring import AGGREGATE_NAMES, COMMUNITY, Rule, files
from scoring.analysis import Cards
from scoring.evidence import Evidence, gather_evidence
from scoring.results import Results

# Opens a file of that name for writing, in a folder or a zip file.
Create = Callable[[str], IO[bytes]]


def write_results(results: Results, title: str, create: Create, currency: str = "") -> None:
    evidence = _evidence(results)
    with create("scores.csv") as stream:
        files.write_scores(results, stream)
    with create("leaderboard.csv") as stream:
        files.write_leaderboard(results, stream)
    with create("track-record.json") as stream:
        stream.write(json.dumps(evidence.as_json(), indent=1).encode())
    with create("report.html") as stream:
        stream.write(_report(results, evidence, title, currency).encode())


def write_rule(rule: Rule, create: Create) -> None:
    with create("rule.json") as stream:
        stream.write(json.dumps(asdict(rule), indent=1, default=str).encode())
    with create("README.txt") as stream:
        text = f"{rule.describe()}\n\nTo recompute these results:\n\n{score_command(rule)}\n"
        stream.write(text.encode())


def score_command(rule: Rule) -> str:
    words = [
        "foretally score questions.csv forecasts.csv",
        f"--score {rule.score} --timing {rule.timing} --total {rule.total}",
        f"--min-answers {rule.min_answers}",
        "--bots-are-peers" if rule.bots_are_peers else "",
        f"--prize-pool {rule.prize_pool} --min-payout {rule.min_payout}" if rule.prize_pool else "",
        "--out recomputed",
    ]
    return " ".join(filter(None, words))


def _evidence(results: Results) -> Evidence:
    aggregates = [scores.take(scores.forecaster < 0) for scores in results.scores]
    cards = Cards.gather(results.facts.question.tolist(), aggregates, results.contest.rule)
    return gather_evidence(
        [results.facts], {name: [cards.of(n)] for n, name in AGGREGATE_NAMES.items()}
    )


def _report(results: Results, evidence: Evidence, title: str, currency: str) -> str:
    """One page that needs no other file."""
    standings, people, rule = results.standings, results.contest.entrants, results.contest.rule
    order, _ = leaderboard.display_order(standings, rule)
    groups = leaderboard.groups(standings, people)
    rows = leaderboard.rows(standings.take(order), results.ranges, people, rule, currency)
    context = {
        "title": title,
        "stylesheet": (paths.STATIC / "site.css").read_text(encoding="utf-8"),
        "rule": rule,
        "meaning": SCORE_MEANINGS[rule.score],
        "questions": len(results.questions),
        "ranked": int((standings.rank > 0).sum()),
        "rows": leaderboard.rows_html(rows, has_prizes=bool(rule.prize_pool)),
        "groups": groups,
        "histogram": leaderboard.totals_histogram(standings, rule, groups),
        "evidence": evidence,
        "parts": track.parts(AGGREGATE_NAMES[COMMUNITY], evidence.records),
    }
    engine = Engine(dirs=[str(paths.TEMPLATES)], builtins=["contest.display.filters"])
    page = engine.get_template("standalone_report.html")
    return page.render(Context(context, use_l10n=False, use_tz=False))

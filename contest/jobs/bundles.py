"""Bundles and releases. Their results are scored from the very files that they contain, so
`score` on those files gives the same bytes."""

import math
from functools import partial
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import scoring
from contest.display import result_files
from contest.jobs.results import Store
from contest.models import Bundle, Contest, Release
from contest.selectors import exports, leaderboard
from contest.services import releases
from scoring import files
from scoring.results import Results, score_contest


def current(bundle_id: int) -> Store:
    bundle = Bundle.objects.defer("archive").select_related("contest").get(pk=bundle_id)
    fingerprint = exports.fingerprint(bundle.contest)
    archive, _ = _build(bundle.contest, exports.visible(bundle.contest, is_named=bundle.is_named))
    return partial(
        Bundle.objects.filter(pk=bundle_id).update, archive=archive, fingerprint=fingerprint
    )


def release(release_id: int) -> Store:
    made = Release.objects.select_related("contest").get(pk=release_id, is_ready=False)
    contest = made.contest
    settled = leaderboard.settled_digest(contest)
    data = exports.visible(contest, is_named=False)
    made.archive, results = _build(contest, data)
    ids = {each.name: pk for pk, each in data.entrants.items()}
    standings = results.standings.take(results.standings.forecaster >= 0)
    columns = ("forecaster", "rank", "total", "answered", "prize_share", "prize_cents")
    made.rows = [
        [ids[results.name(number)], *(None if math.isnan(value) else value for value in rest)]
        for number, *rest in zip(
            *(getattr(standings, name).tolist() for name in columns), strict=True
        )
    ]
    made.questions = [
        [q.id, q.title, q.resolution and q.type.describe_resolution(q.resolution), q.is_scored]
        for q in data.questions
    ]
    made.rule, made.score, made.currency = data.rule.describe(), data.rule.score, contest.currency
    made.is_ready = True

    def store() -> None:
        if Release.objects.filter(pk=release_id, is_ready=False).exists():
            releases.publish(made, settled)

    return store


def _build(contest: Contest, data: scoring.Contest) -> tuple[bytes, Results]:
    questions, forecasts = BytesIO(), BytesIO()
    files.write_questions(data.questions, questions)
    files.write_forecasts(data, forecasts)
    sources = [
        files.Source("questions.csv", questions.getvalue()),
        files.Source("forecasts.csv", forecasts.getvalue()),
    ]
    # The reader refuses a file with no questions.
    if data.questions:
        data = files.read_contest(sources[0], sources[1], files.ReadOptions()).contest(data.rule)
    results = score_contest(data)
    buffer = BytesIO()
    with ZipFile(buffer, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        create = partial(archive.open, mode="w", force_zip64=True)
        for source in sources:
            with create(source.name) as stream:
                stream.write(source.data)
        result_files.write_rule(data.rule, create)
        result_files.write_results(results, contest.title, create, contest.currency)
    return buffer.getvalue(), results

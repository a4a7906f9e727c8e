"""Write `scores.csv` and `leaderboard.csv`."""

from collections.abc import Mapping
from decimal import Decimal
from typing import IO

import numpy as np

from scoring.files.write_contest import exported_names
from scoring.files.write_csv import cell, number_cells, write_header, write_rows, write_table
from scoring.leaderboard import Standings
from scoring.resampling import RankRanges
from scoring.results import Results
from scoring.scores import AGGREGATE_NAMES

_SCORES = ("coverage", "brier", "crps", "log", "baseline", "peer", "relative")


def write_scores(results: Results, stream: IO[bytes]) -> None:
    names = {number: cell(name) for number, name in _names(results).items()}
    write_header(["question", "forecaster", *_SCORES], stream)
    for question, scores in zip(results.questions, results.scores, strict=True):
        columns = scores.columns()
        blank = np.full(len(scores), np.nan)
        errors = (blank, scores.error) if question.type.ranged else (scores.error, blank)
        columns["brier"], columns["crps"] = errors
        cells = [
            [cell(question.id)] * len(scores),
            [names[number] for number in scores.forecaster.tolist()],
            number_cells(np.column_stack([columns[name] for name in _SCORES])),
        ]
        write_rows(cells, stream)


def write_leaderboard(results: Results, stream: IO[bytes]) -> None:
    write_standings(results.standings, results.ranges, _names(results), stream)


def write_standings(
    standings: Standings, ranges: RankRanges, names: Mapping[int, str], stream: IO[bytes]
) -> None:
    range_rows = ranges.rows_of(standings.forecaster).tolist()

    def of_ranked(column: np.ndarray) -> list[object]:
        values = column.tolist()
        return [values[row] if row >= 0 else None for row in range_rows]

    write_table(
        {
            "rank": [rank or None for rank in standings.rank.tolist()],
            "forecaster": [names[number] for number in standings.forecaster.tolist()],
            "total": standings.total,
            "answered": standings.answered,
            "coverage": standings.coverage,
            "percentile": standings.percentile,
            "prize_share": standings.prize_share,
            "rank_low": of_ranked(ranges.low),
            "rank_high": of_ranked(ranges.high),
            "prize": [Decimal(cents).scaleb(-2) for cents in standings.prize_cents.tolist()],
            "first_share": of_ranked(ranges.first_share),
        },
        stream,
    )


def _names(results: Results) -> dict[int, str]:
    aggregates = {number: results.name(number) for number in AGGREGATE_NAMES}
    return aggregates | exported_names(results.contest.entrants)

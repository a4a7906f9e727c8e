"""The one place that reads and writes spreadsheets. `docs/files.md` describes the formats."""

from scoring.files.contest import read_contest
from scoring.files.forecasts import Reading, read_forecasts
from scoring.files.limits import MAX_BYTES, MAX_FORECASTS, MAX_QUESTIONS
from scoring.files.options import ReadOptions
from scoring.files.problems import FileError, Problem
from scoring.files.questions import questions_from_titles, read_questions
from scoring.files.source import Source
from scoring.files.summary import ColumnUse, Summary, Tally
from scoring.files.write_contest import write_forecasts, write_questions
from scoring.files.write_csv import write_table
from scoring.files.write_results import write_leaderboard, write_scores, write_standings

__all__ = [
    "MAX_BYTES",
    "MAX_FORECASTS",
    "MAX_QUESTIONS",
    "ColumnUse",
    "FileError",
    "Problem",
    "ReadOptions",
    "Reading",
    "Source",
    "Summary",
    "Tally",
    "questions_from_titles",
    "read_contest",
    "read_forecasts",
    "read_questions",
    "write_forecasts",
    "write_leaderboard",
    "write_questions",
    "write_scores",
    "write_standings",
    "write_table",
]

"""Forecast aggregation and scoring: arrays in, frozen dataclasses out.

It needs no Django, database or clock. `scoring.files` reads and writes spreadsheets.
"""

from scoring.community import CrowdSummary, community_history, summarise_crowd
from scoring.contest import Contest, Entrant
from scoring.errors import InvalidInput
from scoring.leaderboard import ScoredQuestion, Standings, rank_forecasters
from scoring.question import Entries, Question
from scoring.rule import Rule
from scoring.scores import AGGREGATE_NAMES, COMMUNITY, SKILL, Scores, score_question
from scoring.timeline import Series, Timeline, build_timeline
from scoring.types import (
    Binary,
    Date,
    Discrete,
    MultipleChoice,
    Numeric,
    QuestionType,
    Ranged,
    question_type,
)

__all__ = [
    "AGGREGATE_NAMES",
    "COMMUNITY",
    "SKILL",
    "Binary",
    "Contest",
    "CrowdSummary",
    "Date",
    "Discrete",
    "Entrant",
    "Entries",
    "InvalidInput",
    "MultipleChoice",
    "Numeric",
    "Question",
    "QuestionType",
    "Ranged",
    "Rule",
    "ScoredQuestion",
    "Scores",
    "Series",
    "Standings",
    "Timeline",
    "build_timeline",
    "community_history",
    "question_type",
    "rank_forecasters",
    "score_question",
    "summarise_crowd",
]

from contest.models.comment import Comment
from contest.models.contest import Alias, Contest, Member
from contest.models.entrant import Entrant
from contest.models.event import Event
from contest.models.forecast import Forecast
from contest.models.job import Job
from contest.models.mail import Mail
from contest.models.proposal import Proposal
from contest.models.question import Question
from contest.models.release import Bundle, Release
from contest.models.results import (
    Analysis,
    Crowd,
    Leaderboard,
    QuestionScores,
    Scorecard,
    SkillLine,
)
from contest.models.token import Token
from contest.models.upload import Upload, UploadChunk
from contest.models.user import User

__all__ = [
    "Alias",
    "Analysis",
    "Bundle",
    "Comment",
    "Contest",
    "Crowd",
    "Entrant",
    "Event",
    "Forecast",
    "Job",
    "Leaderboard",
    "Mail",
    "Member",
    "Proposal",
    "Question",
    "QuestionScores",
    "Release",
    "Scorecard",
    "SkillLine",
    "Token",
    "Upload",
    "UploadChunk",
    "User",
]

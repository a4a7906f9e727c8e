"""Result tables. Each has one job that writes it, and `recompute` rebuilds them all.

Binary fields hold the `scoring` dataclass named beside them, packed by `blobs.pack`.
"""

from django.core.serializers.json import DjangoJSONEncoder
from django.db import models

from contest.models.contest import Contest
from contest.models.question import Question

ENTRANTS_PER_SCORECARD = 64


class Crowd(models.Model):
    question = models.OneToOneField(Question, models.CASCADE, primary_key=True, related_name="+")
    digest = models.CharField(max_length=32)
    forecasters = models.PositiveIntegerField()
    forecasts = models.PositiveIntegerField()
    # The latest Community Prediction in a few words, for lists.
    headline = models.CharField(max_length=250, blank=True)
    summary = models.BinaryField()  # CrowdSummary
    # Empty once the question is scored, when `SkillLine` takes over.
    skill = models.BinaryField()  # SkillSummary


class SkillLine(models.Model):
    question = models.OneToOneField(Question, models.CASCADE, primary_key=True, related_name="+")
    digest = models.CharField(max_length=32)
    skill = models.BinaryField()  # SkillSummary


class QuestionScores(models.Model):
    question = models.OneToOneField(Question, models.CASCADE, primary_key=True, related_name="+")
    digest = models.CharField(max_length=32)
    # What was scored, which the question itself may no longer say.
    resolution = models.CharField(max_length=200)
    weight = models.FloatField()
    is_ranged = models.BooleanField()
    scores = models.BinaryField()  # Scores
    peers = models.BinaryField()  # PeerField


class Leaderboard(models.Model):
    contest = models.OneToOneField(Contest, models.CASCADE, primary_key=True, related_name="+")
    # Of everything that went into it.
    digest = models.CharField(max_length=32)
    # The fields of `Rule`, and [question id, resolution, weight] for each question that counts.
    rule = models.JSONField(encoder=DjangoJSONEncoder)
    counted = models.JSONField()
    standings = models.BinaryField()  # Standings
    peer_totals = models.BinaryField()  # PeerTotals


class Scorecard(models.Model):
    """The scores behind the leaderboard, by entrant, written in the same transaction as it."""

    contest = models.ForeignKey(Contest, models.CASCADE, related_name="+", db_index=False)
    # Entrant id // ENTRANTS_PER_SCORECARD.
    batch = models.BigIntegerField()
    digest = models.CharField(max_length=32)
    cards = models.BinaryField()  # Cards

    class Meta:
        constraints = [models.UniqueConstraint(fields=["contest", "batch"], name="one_scorecard")]


class Analysis(models.Model):
    """The slower findings. They are shown only beside the leaderboard that they were made for."""

    contest = models.OneToOneField(Contest, models.CASCADE, primary_key=True, related_name="+")
    digest = models.CharField(max_length=32)
    leaderboard_digest = models.CharField(max_length=32)
    skill_model = models.BinaryField()  # SkillModel
    skill_scores = models.BinaryField()  # Scores, a row for each of its aggregate_cards
    aggregate_cards = models.BinaryField()  # Cards
    standings = models.BinaryField()  # Standings, with the Skill Prediction
    ranges = models.BinaryField()  # RankRanges
    other_ranks = models.BinaryField()  # OtherRanks
    facts = models.BinaryField()  # Facts

"""The Skill Prediction: forecasts weighted by track record and recency, then extremised.

docs/skill-prediction.md gives the method and its results.
"""

from scoring.skill.history import skill_history
from scoring.skill.learning import learn_skill
from scoring.skill.model import SkillModel

__all__ = ["SkillModel", "learn_skill", "skill_history"]

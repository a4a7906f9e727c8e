"""What a question's page shows of its crowd and of you. Each part is worked out only if drawn."""

import math
from functools import cached_property
from typing import Any

import numpy as np
from django.utils import timezone
from django.utils.safestring import SafeString

from contest.display import question_charts as charts
from contest.display.rules import SCORE_MEANINGS
from contest.display.text import score_text, share_text
from contest.models import Forecast, Question
from contest.selectors import crowd, inputs
from contest.selectors.crowd import VisibleCrowd
from contest.web.answers import RangeBox
from scoring import MultipleChoice, Ranged, Timeline, build_timeline
from scoring.arrays import Floats
from scoring.times import SECOND, to_micros
from scoring.types import percent

_HISTORY_ROWS = 30


class QuestionPanel:
    def __init__(
        self, question: Question, visible: VisibleCrowd | None, history: list[Forecast]
    ) -> None:
        self.question, self.crowd, self.history = question, visible, history
        self.spec, self.kind = question.for_scoring(), question.type

    @property
    def version(self) -> tuple[object, ...]:
        """Names everything that the charts are drawn from."""
        own = self.history and self.history[-1].pk
        reviews = self.crowd and self.crowd.skill and len(self.crowd.skill.time)
        drawn_from = (self.crowd and self.crowd.digest, reviews, own, self.until)
        return self.question.pk, self.question.contest.revision, *drawn_from

    @cached_property
    def until(self) -> int:
        """Where the time axis ends: a little past now, rounded so that charts can be reused."""
        now = to_micros(timezone.now())
        starts = [*(self.crowd.summary.time[:1] if self.crowd else ()), *self.own.start[:1]]
        age = max(now - int(min(starts, default=now)), 1000 * SECOND)
        step = 2 ** int(math.log2(age / 16))
        return min((now // step + 1) * step + step // 4, to_micros(self.question.actual_close))

    @cached_property
    def own(self) -> Timeline:
        rows = [(each.entrant_id, each.time, bytes(each.data)) for each in self.history]
        return build_timeline(self.spec, inputs.as_entries(rows, self.kind.width))

    @property
    def standing(self) -> Forecast | None:
        return self.history[-1] if self.history and self.history[-1].data else None

    @property
    def own_latest(self) -> Floats | None:
        stood_to_the_end = len(self.own) and self.own.end[-1] == self.spec.actual_close
        return self.own.values[-1] if stood_to_the_end else None

    @property
    def has_latest(self) -> bool:
        return bool(self.crowd and self.crowd.headline)

    @property
    def skill_headline(self) -> str:
        skill = self.crowd and self.crowd.skill
        return self.kind.describe(skill.latest) if skill and self.has_latest else ""

    @property
    def middle_half(self) -> str:
        if not self.crowd or not self.has_latest or isinstance(self.kind, MultipleChoice):
            return ""
        low, _, high = self.crowd.summary.quartiles[-1, 0].tolist()
        return f"{self.kind.describe_centre(low)} to {self.kind.describe_centre(high)}"

    def history_chart(self) -> SafeString | None:
        if self.crowd is None and not len(self.own):
            return None
        summary, skill = (self.crowd.summary, self.crowd.skill) if self.crowd else (None, None)
        return charts.history_chart(self.spec, summary, skill, self.own, self.until)

    def spread_chart(self) -> SafeString | None:
        if self.crowd is None or not self.has_latest or isinstance(self.kind, MultipleChoice):
            return None
        summary, skill = self.crowd.summary, self.crowd.skill
        if isinstance(self.kind, Ranged):
            return charts.density_chart(
                self.spec, summary.latest, skill.latest if skill else None, self.own_latest
            )
        return charts.forecast_histogram(summary, self.own_latest)

    def crowd_tails(self) -> list[tuple[str, str]]:
        return self._tails(self.crowd.summary.latest) if self.crowd and self.has_latest else []

    def options(self) -> list[dict[str, Any]]:
        if self.crowd is None or not self.has_latest or not isinstance(self.kind, MultipleChoice):
            return []
        latest, skill, own = self.crowd.summary.latest, self.crowd.skill, self.own_latest
        return [
            {
                "label": option,
                "style": charts.option_style(index),
                "share": latest[index],
                "crowd": percent(latest[index]),
                "skill": percent(skill.latest[index]) if skill else "",
                "own": "" if own is None else percent(own[index]),
                "happened": option == self.question.resolution,
            }
            for index, option in enumerate(self.kind.options)
        ]

    def preview(self, box: RangeBox) -> dict[str, Any]:
        """The curve that a box's percentiles make, over the crowd's."""
        is_typed = box.standing is None and sum(bool(value) for _, value in box.rows()) > 1
        answer = box.answer() if is_typed else None
        cdf = box.standing.values if box.standing else np.asarray(answer.values) if answer else None
        latest = self.crowd.summary.latest if self.crowd else None
        return {
            "chart": charts.density_chart(self.spec, latest, None, cdf),
            "tails": [] if cdf is None else self._tails(cdf),
            "middle": cdf is not None and self.kind.describe(cdf),
            "problem": box.error if is_typed else "",
        }

    def entries(self) -> list[tuple[Forecast, str, bool]]:
        """Your latest entries, newest first, each in words and with whether it came too late."""
        return [
            (each, each.describe(self.question), each.time >= self.spec.actual_close)
            for each in self.history[: -_HISTORY_ROWS - 1 : -1]
        ]

    def withdrawal(self) -> dict[str, Any] | None:
        """When you last withdrew, in time to matter, and since when your forecasts had stood."""
        if not len(self.own) or self.own.end[-1] == self.spec.actual_close:
            return None
        last = next(each for each in reversed(self.history) if each.time == self.own.end[-1])
        first = next(each for each in self.history if each.time == self.own.made[0])
        return {"start": max(first.made, self.question.open_time), "end": last.made}

    @cached_property
    def scores(self) -> dict[str, Any] | None:
        stored = self.history and self.spec.is_scored and crowd.question_scores(self.question)
        own = stored and stored[0].of(self.history[0].entrant_id)
        if not stored or not own:
            return None
        contest = self.question.contest
        values = {name: own["error" if name == "brier" else name] for name in SCORE_MEANINGS}
        rows = [
            {
                "name": "CRPS" if name == "brier" and self.kind.ranged else name.capitalize(),
                "value": score_text(value, name),
                "meaning": SCORE_MEANINGS[name],
                "counts": name == contest.score,
                "anchor": name,
            }
            for name, value in values.items()
        ]
        rows.append(
            {
                "name": "Log",
                "value": score_text(own["log"], "relative"),
                "meaning": "the logarithm of the probability that you gave to what happened.",
                "anchor": "log",
            }
        )
        if contest.timing == "spot":
            return {"rows": rows}
        meaning = "how much of the question's scheduled time your forecasts stood for."
        coverage = {"name": "Coverage", "value": share_text(own["coverage"]), "anchor": "time"}
        chart = charts.peer_score_chart(self.spec, self.own, stored[1])
        return {"rows": [*rows, coverage | {"meaning": meaning}], "chart": chart}

    def _tails(self, cdf: Floats) -> list[tuple[str, str]]:
        if not isinstance(self.kind, Ranged):
            return []
        ends = (
            ("below", self.kind.open_lower, cdf[0]),
            ("above", self.kind.open_upper, 1 - cdf[-1]),
        )
        return [
            (self.kind.describe_resolution(end), percent(p)) for end, is_open, p in ends if is_open
        ]

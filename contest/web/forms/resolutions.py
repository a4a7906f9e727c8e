from copy import copy
from functools import cached_property
from typing import Any

from django import forms
from django.http import QueryDict

from contest.models import Question
from contest.services import resolutions
from contest.services.resolutions import Verdict
from contest.web.answers import read_number
from contest.web.forms.base import Form, TimeField, showing_errors, to_the_minute
from scoring import Date, InvalidInput, MultipleChoice, Ranged
from scoring.types import VOID_RESOLUTIONS


class VerdictForm(Form):
    """One question's row on the resolve page. Left empty, it resolves nothing."""

    resolution = forms.CharField(required=False, max_length=200)
    value = forms.CharField(required=False, max_length=60)
    known = TimeField(label="Known since", required=False)
    source = forms.CharField(required=False, max_length=500)

    verdict: Verdict | None = None

    def __init__(self, question: Question, data: QueryDict | None = None) -> None:
        initial: dict[str, Any] = {
            "known": question.resolved_time,
            "source": question.resolution_source,
        }
        super().__init__(data, prefix=f"q{question.pk}", initial=initial)
        self.question = question

    @property
    def value_type(self) -> str:
        """The kind of input for a value on a range. Empty if outcomes are only chosen."""
        kind = self.question.type
        if isinstance(kind, Date):
            return "datetime-local" if kind.is_short else "date"
        return "text" if kind.ranged else ""

    @cached_property
    def typed(self) -> dict[str, str]:
        """What each input holds. The template writes them itself, as widgets are slow in bulk."""
        if self.is_bound:
            return {name: self.data.get(self.add_prefix(name), "") for name in self.fields}
        known = self.question.resolved_time
        return {
            "known": to_the_minute(known) if known else "",
            "source": self.question.resolution_source,
        }

    def choices(self) -> list[tuple[str, str]]:
        kind = self.question.type
        outcomes = list(kind.options) if isinstance(kind, MultipleChoice) else ["yes", "no"]
        if isinstance(kind, Ranged):
            outcomes = ["below"] * kind.open_lower + ["above"] * kind.open_upper
        return [(each, kind.describe_resolution(each)) for each in (*outcomes, *VOID_RESOLUTIONS)]

    def clean(self) -> None:
        if self.errors:
            return
        data = self.cleaned_data
        with showing_errors(self):
            if data["resolution"] and data["value"]:
                raise InvalidInput("Give a value or choose from the list, not both.")
            if data["value"] and self.value_type == "text":
                data["value"] = repr(read_number(data["value"]))
            if outcome := data["resolution"] or data["value"]:
                self.verdict = Verdict(self.question, outcome, data["known"], data["source"])
                resolutions.apply(self.verdict, copy(self.question))
            elif (data["known"], data["source"]) != (self.initial["known"], self.initial["source"]):
                raise InvalidInput("Choose the outcome too.")

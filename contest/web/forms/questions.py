from datetime import datetime
from typing import Any

from django import forms

from contest.models import Question
from contest.web.answers import read_number
from contest.web.forms.base import Form, TextField, TimeField, showing_errors
from contest.web.forms.uploads import SpellingForm
from scoring import Date, InvalidInput, MultipleChoice, QuestionType, Ranged, question_type
from scoring.question import MAX_WEIGHT
from scoring.types import TYPES

_TYPE_FIELDS = ("type", "options", "min", "max", "first_date", "last_date", "is_log", "zero_point")
_BOUND_FLAGS = ("open_lower", "open_upper")
_MOST_CATEGORIES = 20


def _date(label: str) -> forms.DateField:
    return forms.DateField(label=label, required=False, widget=forms.DateInput({"type": "date"}))


class QuestionForm(Form):
    title = forms.CharField(label="Question", max_length=500)
    resolution_criteria = TextField(
        required=False, max_length=50_000, help_text="Exactly what decides it. Markdown works here."
    )
    description = TextField(label="Background", required=False, max_length=50_000)
    type = forms.ChoiceField(
        label="Kind of answer",
        widget=forms.RadioSelect,
        initial="binary",
        choices=[(name, kind.label) for name, kind in TYPES.items()],
    )
    options = TextField(required=False, max_length=25_000, help_text="One on each line.")
    min = forms.CharField(label="Minimum", required=False, max_length=40)
    max = forms.CharField(label="Maximum", required=False, max_length=40)
    unit = forms.CharField(required=False, max_length=40)
    first_date = _date("Earliest date")
    last_date = _date("Latest date")
    open_lower = forms.BooleanField(label="The outcome could fall below this range", required=False)
    open_upper = forms.BooleanField(label="The outcome could fall above this range", required=False)
    is_log = forms.BooleanField(label="Log scale, for a range of many magnitudes", required=False)
    zero_point = forms.CharField(required=False, max_length=40, help_text="Usually empty, for 0.")
    open_time = TimeField(label="Opens")
    close_time = TimeField(label="Closes")
    due_time = TimeField(label="Outcome expected", required=False)
    spot_time = TimeField(label="Spot time", required=False, help_text="Empty uses the close.")
    reveal_time = TimeField(
        label="Hide the crowd until", required=False, help_text="Empty follows the contest."
    )
    categories = forms.CharField(required=False, max_length=1500, help_text="Separated by |.")
    weight = forms.FloatField(initial=1, min_value=0, max_value=MAX_WEIGHT)
    is_draft = forms.BooleanField(label="Keep it as a draft, for organisers only", required=False)

    kind: QuestionType | None = None

    def __init__(self, *args: Any, is_locked: bool = False, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.is_locked = is_locked
        for name in (*_TYPE_FIELDS, *_BOUND_FLAGS, "is_draft"):
            self.fields[name].disabled = is_locked

    @classmethod
    def initial_for(cls, question: Question) -> dict[str, Any]:
        kind = question.type
        values = {name: getattr(question, name, None) for name in cls.base_fields}
        values |= {"type": kind.name, "categories": " | ".join(question.categories)}
        if isinstance(kind, MultipleChoice):
            values["options"] = "\n".join(kind.options)
        if isinstance(kind, Ranged):
            bounds = kind.spell_value(kind.minimum), kind.spell_value(kind.maximum)
            if isinstance(kind, Date):
                values["first_date"], values["last_date"] = (text[:10] for text in bounds)
            else:
                values["min"], values["max"] = bounds
            values |= {name: getattr(kind, name) for name in _BOUND_FLAGS}
            values |= {"is_log": kind.zero_point is not None, "zero_point": kind.zero_point or ""}
        return values

    def clean_categories(self) -> list[str]:
        names = [name.strip() for name in self.cleaned_data["categories"].split("|")]
        if len(names) > _MOST_CATEGORIES or any(len(name) > 60 for name in names):
            raise forms.ValidationError(f"Give up to {_MOST_CATEGORIES}, of up to 60 characters.")
        return list(dict.fromkeys(filter(None, names)))

    def clean(self) -> None:
        if not self.errors and not self.is_locked:
            with showing_errors(self):
                self.kind = self._kind()

    def question_fields(self) -> dict[str, Any]:
        others = (*_TYPE_FIELDS, *_BOUND_FLAGS)
        return {name: value for name, value in self.cleaned_data.items() if name not in others}

    def _kind(self) -> QuestionType:
        data, name = self.cleaned_data, self.cleaned_data["type"]
        if name == MultipleChoice.name:
            return MultipleChoice(tuple(filter(str.strip, data["options"].splitlines())))
        if not TYPES[name].ranged:
            return question_type(name)
        flags = {flag: data[flag] for flag in _BOUND_FLAGS}
        if name != Date.name:
            is_log = data["is_log"] and name == "numeric"
            zero = (self._number("zero_point") if data["zero_point"] else 0.0) if is_log else None
            bounds = {"minimum": self._number("min"), "maximum": self._number("max")}
            return question_type(name, zero_point=zero, **bounds, **flags)
        if (
            not data["first_date"]
            or not data["last_date"]
            or data["last_date"] <= data["first_date"]
        ):
            raise InvalidInput("Give an earliest date, and a later latest date.", "last_date")
        first, last = (
            datetime.fromisoformat(f"{data[field]}T00:00Z").timestamp()
            for field in ("first_date", "last_date")
        )
        try:
            return Date(first, last, **flags)
        except InvalidInput as error:
            raise InvalidInput(str(error), "first_date") from error

    def _number(self, field: str) -> float:
        try:
            return read_number(self.cleaned_data[field])
        except InvalidInput as error:
            raise InvalidInput("Enter a number.", field) from error


class BulkQuestionsForm(SpellingForm):
    text = TextField(
        rows=10,
        label="Paste questions",
        required=False,
        help_text="One yes-or-no question on each line, or cells copied from a spreadsheet with its"
        " row of column names.",
    )
    file = forms.FileField(label="Or upload a CSV or XLSX file", required=False)
    open_time = TimeField(label="Opens", help_text="For questions that give no time of their own.")
    close_time = TimeField(label="Closes", help_text="For a past contest, give its real dates.")
    is_draft = forms.BooleanField(label="Keep them as drafts, for organisers only", required=False)

    def clean(self) -> None:
        data = self.cleaned_data
        if not self.errors and bool(data["text"]) == bool(data["file"]):
            self.add_error("text", "Either paste questions or choose a file.")
        if not self.errors and data["close_time"] <= data["open_time"]:
            self.add_error("close_time", "Questions must close after they open.")


class ClarificationForm(Form):
    text = TextField(rows=3, label="Clarification", max_length=5000, help_text="Dated, and public.")

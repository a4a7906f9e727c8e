"""What the site's forms share."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any

from django import forms
from django.forms.renderers import TemplatesSetting
from django.utils import timezone

from contest.services.audit import in_zone
from scoring import InvalidInput

_TO_THE_MINUTE = "%Y-%m-%dT%H:%M"


class Renderer(TemplatesSetting):
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"


def to_the_minute(moment: datetime) -> str:
    return in_zone(moment, timezone.get_current_timezone()).strftime(_TO_THE_MINUTE)


class TimeField(forms.DateTimeField):
    """A time in the contest's zone, which its label names."""

    stored: datetime | None = None

    def __init__(self, **kwargs: Any) -> None:
        widget = forms.DateTimeInput({"type": "datetime-local"}, format=_TO_THE_MINUTE)
        super().__init__(widget=widget, **kwargs)

    def prepare_value(self, value: Any) -> Any:
        return to_the_minute(value) if isinstance(value, datetime) else value

    def to_python(self, value: Any) -> datetime | None:
        # Left alone, a time keeps its seconds, and its side of a change of the clocks.
        if self.stored and value == to_the_minute(self.stored):
            return self.stored
        moment = super().to_python(value)
        if moment and not 1900 <= moment.year <= 9000:
            raise forms.ValidationError("Give a year from 1900 to 9000.")
        return moment


class TextField(forms.CharField):
    """Several lines. Browsers send CR LF, which would make unedited text look changed."""

    def __init__(self, rows: int = 4, **kwargs: Any) -> None:
        super().__init__(widget=forms.Textarea({"rows": rows}), **kwargs)

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")


class Form(forms.Form):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name, field in self.fields.items():
            if isinstance(field, TimeField):
                field.stored = self.initial.get(name)
                zone = timezone.get_current_timezone_name().replace("_", " ")
                field.label = f"{field.label} ({zone} time)"


@contextmanager
def showing_errors(form: forms.BaseForm) -> Iterator[None]:
    """Put a service's refusal on the form, beside the field that it names."""
    try:
        yield
    except InvalidInput as error:
        form.add_error(error.field if error.field in form.fields else None, str(error))

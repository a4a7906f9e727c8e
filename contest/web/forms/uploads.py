from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.html import format_html_join

from contest.models import Upload
from contest.selectors import visibility
from contest.web.forms.base import Form

_AUTOMATIC = ("", "Worked out from the file")
_ROLES = {
    "ignore": "Ignore",
    "name": "Entrant's name",
    "email": "Entrant's email address",
    "time": "Time of the entry",
    "group": "Entrant's group",
}
_LOG_ROLES = {
    "question": "Question",
    "value": "Forecast",
    "bot": "Is a bot",
    "unranked": "Unranked",
}
# Beyond this many options in all, a menu for each column would make the page too heavy.
_MOST_MENU_OPTIONS = 5000


class SpellingForm(Form):
    """What a spreadsheet cannot always say for itself."""

    date_order = forms.ChoiceField(
        label="Dates such as 01/02/2030",
        required=False,
        choices=[_AUTOMATIC, ("dmy", "Day first"), ("mdy", "Month first")],
    )
    decimal = forms.ChoiceField(
        label="Decimals",
        required=False,
        choices=[_AUTOMATIC, (".", "Point: 1.5"), (",", "Comma: 1,5")],
    )
    encoding = forms.ChoiceField(
        label="Text encoding",
        required=False,
        choices=[
            _AUTOMATIC,
            ("cp1252", "Western European"),
            ("cp1250", "Central European"),
            ("cp1251", "Cyrillic"),
            ("cp932", "Japanese"),
            ("gb18030", "Chinese"),
            ("cp949", "Korean"),
            ("mac_roman", "Old Mac"),
        ],
    )


class ReadOptionsForm(SpellingForm):
    """An organiser's corrections to how an upload was read."""

    scale = forms.ChoiceField(
        label="Numbers",
        required=False,
        choices=[
            _AUTOMATIC,
            ("percent", "Percents: 1 is 1%"),
            ("probability", "Probabilities: 1 is 100%"),
        ],
    )
    by_position = forms.BooleanField(
        label="Match the answer columns to the questions in order", required=False
    )

    def __init__(self, upload: Upload, data: QueryDict | None) -> None:
        super().__init__(data, initial=upload.options)
        defaults = dict.fromkeys(self.fields, "") | {"by_position": False, "columns": {}}
        self.stored: dict[str, Any] = defaults | upload.options
        self.columns = upload.preview.get("columns", [])
        questions = visibility.published_questions(upload.contest).values_list("key", "title")
        self.roles = _ROLES | (
            _LOG_ROLES
            if upload.preview.get("layout") == "log"
            else {f"question:{key}": f"{key}. {title[:70]}" for key, title in questions}
        )

    def rows(self) -> list[dict[str, Any]]:
        """Each menu lists every question only if that is light. Otherwise script fills it in."""
        is_heavy = len(self.columns) * len(self.roles) > _MOST_MENU_OPTIONS
        return [
            {
                "index": index,
                "header": header,
                "sample": sample,
                "options": format_html_join(
                    "",
                    '<option value="{}"{}>{}</option>',
                    (
                        (each, " selected" * (each == role), self.roles.get(each, each))
                        for each in ([role] if is_heavy else self.roles | {role: ""})
                    ),
                ),
            }
            for index, header, role, sample in self.columns
        ]

    def options(self) -> dict[str, Any]:
        corrections = {
            str(index): chosen
            for index, _, role, _ in self.columns
            if (chosen := self.data.get(f"column{index}", role)) != role and chosen in self.roles
        }
        return self.stored | self.cleaned_data | {"columns": self.stored["columns"] | corrections}

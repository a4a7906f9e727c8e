from decimal import Decimal
from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.core.validators import validate_slug
from django.utils.html import format_html_join
from django.utils.safestring import SafeString
from django.utils.text import slugify

from contest.models import Contest
from contest.web.forms.base import Form, TextField, TimeField
from scoring.rule import SCORES

PRESETS = {
    "one-shot": {"score": "peer", "timing": "spot", "total": "sum", "blind": True},
    "ongoing": {"score": "peer", "timing": "average", "total": "sum", "blind": False},
}
_MOST_ALIASES = 10


@cache
def _zones() -> list[tuple[str, str]]:
    names = sorted(available_timezones() - {"localtime", "Factory"})
    return [(name, name.replace("_", " ")) for name in names]


def _money(label: str, help_text: str) -> forms.DecimalField:
    return forms.DecimalField(
        label=label,
        help_text=help_text,
        required=False,
        min_value=0,
        max_digits=13,
        decimal_places=2,
    )


class ContestForm(Form):
    title = forms.CharField(max_length=200)
    description = TextField(required=False, max_length=20_000, help_text="Markdown works here.")
    visibility = forms.ChoiceField(
        label="Who can see it",
        widget=forms.RadioSelect,
        initial="private",
        choices=[
            ("private", "Private: members only, who join by your invite link."),
            ("unlisted", "Unlisted: anyone with its address. It is in no list."),
            ("public", "Public: anyone. It counts towards the site's leaderboard."),
        ],
    )
    time_zone = forms.CharField(
        initial="UTC",
        widget=forms.TextInput({"list": "zones", "autocomplete": "off"}),
        help_text="You enter times in this zone. Readers see them in their own.",
    )
    preset = forms.ChoiceField(
        label="Kind of contest",
        widget=forms.RadioSelect,
        initial="one-shot",
        choices=[
            (
                "one-shot",
                "One-shot: everyone answers by a deadline, blind to the crowd. Only their last"
                " answer counts.",
            ),
            (
                "ongoing",
                "Ongoing: people watch the crowd and update as news comes. Scores are averaged"
                " over time, so being right early pays.",
            ),
            ("custom", "Custom: choose the score, timing, total and blind mode yourself."),
        ],
    )
    score = forms.ChoiceField(
        choices=[(name, name.capitalize()) for name in SCORES], required=False
    )
    timing = forms.ChoiceField(
        choices=[("average", "Averaged over time"), ("spot", "At the close (spot)")], required=False
    )
    total = forms.ChoiceField(
        choices=[("sum", "Sum"), ("mean", "Mean of those answered")],
        required=False,
        help_text="A mean rewards skipping hard questions. Brier is always a mean.",
    )
    blind = forms.BooleanField(label="Blind: hide the crowd until the close", required=False)
    min_answers = forms.IntegerField(
        label="Answers needed to be ranked", initial=1, min_value=0, max_value=10_000
    )
    prize_pool = _money("Prize pool", "Leave it empty for no prizes.")
    min_payout = _money("Smallest payout", "Smaller shares go to the others.")
    currency = forms.CharField(max_length=8, required=False, initial="$")
    bots_are_peers = forms.BooleanField(
        label="Bots count as peers, and in the Community Prediction", required=False
    )

    @staticmethod
    @cache
    def zone_options() -> SafeString:
        return format_html_join("", '<option value="{}">', ((name,) for name, _ in _zones()))

    def clean_time_zone(self) -> str:
        typed = self.cleaned_data["time_zone"].replace("_", " ").casefold()
        for name, label in _zones():
            if label.casefold() == typed:
                return name
        raise forms.ValidationError("Choose a zone from the list, such as Europe/London.")

    def contest_fields(self) -> dict[str, Any]:
        stored = {field.name for field in Contest._meta.fields}
        values = {name: value for name, value in self.cleaned_data.items() if name in stored}
        amounts = {name: values[name] or Decimal(0) for name in ("prize_pool", "min_payout")}
        return values | amounts | PRESETS.get(self.cleaned_data["preset"], {})


class NewContestForm(ContestForm):
    slug = forms.SlugField(
        label="Address",
        max_length=60,
        required=False,
        help_text="The end of its link, such as forecasts-2030. Empty makes one from the title.",
    )

    def clean_slug(self) -> str:
        slug = self.cleaned_data["slug"] or slugify(self.cleaned_data.get("title", ""))[:60]
        if not slug and "title" in self.cleaned_data:
            raise forms.ValidationError("Give an address in Latin letters, digits and hyphens.")
        return slug.lower()


class ContestSettingsForm(ContestForm):
    reveal_time = TimeField(
        label="Reveal a blind contest's crowd at",
        required=False,
        help_text="Empty reveals each question when it closes.",
    )
    aliases = forms.CharField(
        label="Other names for bots",
        required=False,
        help_text="Separated by spaces. For bots with a contest built in, such as minibench.",
    )
    reason = TextField(
        rows=2,
        label="Reason for changing the rule",
        required=False,
        max_length=2000,
        help_text="Needed if you change the rule or blind mode. It goes on the rules page.",
    )

    @classmethod
    def initial_for(cls, contest: Contest) -> dict[str, Any]:
        fields = {name: getattr(contest, name, None) for name in cls.base_fields}
        matching = (name for name, preset in PRESETS.items() if preset.items() <= fields.items())
        return fields | {
            "preset": next(matching, "custom"),
            "aliases": " ".join(contest.aliases.values_list("name", flat=True)),
            "prize_pool": contest.prize_pool or None,
            "min_payout": contest.min_payout or None,
        }

    def clean_aliases(self) -> list[str]:
        names = self.cleaned_data["aliases"].replace(",", " ").split()
        if len(names) > _MOST_ALIASES or any(len(name) > 60 for name in names):
            raise forms.ValidationError(f"Give up to {_MOST_ALIASES} names of up to 60 characters.")
        for name in names:
            validate_slug(name)
        return names


class EntrantForm(Form):
    group = forms.CharField(
        max_length=100, required=False, help_text="The leaderboard shows each group's median."
    )
    unranked = forms.BooleanField(
        label="Unranked: still scored, and still a peer, but with no rank or prize", required=False
    )
    disqualified = forms.BooleanField(
        label="Disqualified: removed from everything, and the contest is rescored", required=False
    )
    reason = TextField(rows=2, required=False, max_length=2000, help_text="Shown in the audit log.")


class ReleaseForm(Form):
    note = TextField(rows=2, required=False, max_length=2000, help_text="Shown with the results.")

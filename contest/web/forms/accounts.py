from django import forms
from django.contrib.auth.password_validation import validate_password

from contest.web.forms.base import Form


class FirstAdminForm(Form):
    username = forms.CharField(label="Name", max_length=60)
    password = forms.CharField(
        strip=False,
        validators=[validate_password],
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )


class NameForm(Form):
    """For a new bot, or a new token's label."""

    name = forms.CharField(max_length=60, required=False)

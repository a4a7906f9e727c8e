"""allauth's forms, in this site's words."""

from typing import Any

from allauth.account import forms
from django.conf import settings


class SignupForm(forms.SignupForm):
    field_order = ("username", "password1", "email")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        use = "For password resets, reminders and results." if settings.MAIL_ENABLED else ""
        for name, label, help_text in (
            ("username", "Name", "Shown on leaderboards. A pseudonym is fine."),
            ("password1", "Password", "At least 8 characters."),
            ("email", "Email address (optional)", f"Never shown to anyone. {use}"),
        ):
            self.fields[name].label, self.fields[name].help_text = label, help_text
            self.fields[name].widget.attrs.pop("placeholder", None)


class LoginForm(forms.LoginForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["login"].label = "Name or email address"
        for field in self.fields.values():
            field.widget.attrs.pop("placeholder", None)

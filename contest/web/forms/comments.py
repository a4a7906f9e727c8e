from django import forms

from contest.models.comment import MAX_COMMENT_LENGTH
from contest.web.forms.base import TextField


class CommentForm(forms.Form):
    text = TextField(max_length=MAX_COMMENT_LENGTH)
    is_private = forms.BooleanField(required=False)
    attach_forecast = forms.BooleanField(required=False)

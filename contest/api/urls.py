from django.urls import include, path, register_converter
from django.urls.converters import IntConverter

from contest.api import reference
from contest.api.views import (
    comments,
    contests,
    exports,
    forecasts,
    leaderboards,
    organising,
    questions,
    scores,
    track_records,
    users,
)


class SignedConverter(IntConverter):
    """The aggregates' numbers are negative."""

    regex = "-?[0-9]{1,18}"


register_converter(SignedConverter, "signed")
app_name = "api"

contest_patterns = [
    path("", contests.get_contest),
    path("leaderboard/", leaderboards.get_leaderboard),
    path("track-record/", track_records.get_track_record),
    path("entrants/<signed:entrant_id>/scores/", scores.list_entrant_scores),
    path("entrants/<signed:entrant_id>/track-record/", track_records.get_entrant_track_record),
    path("bundle.zip", exports.get_bundle),
    path("leaderboard.csv", exports.get_leaderboard_file),
    path("releases/", exports.list_releases),
    path("releases/<int:number>/bundle.zip", exports.get_release_bundle, name="release_bundle"),
]

urlpatterns = [
    path("questions/forecast/", forecasts.forecast),
    path("questions/withdraw/", forecasts.withdraw),
    path("posts/", questions.list_posts),
    path("posts/<int:post_id>/", questions.get_post),
    path("comments/", comments.list_comments),
    path("comments/create/", comments.create_comment),
    path("comments/<int:comment_id>/", comments.delete_comment),
    path("users/me/", users.get_me),
    # As the forecasting-tools library spells it.
    path("users/me", users.get_me),
    path("contests/", contests.list_contests),
    path("contests/<slug:contest>/", include(contest_patterns)),
    path("questions/<int:question_id>/scores/", scores.list_question_scores),
    path("leaderboard/", leaderboards.get_site_leaderboard),
    path("track-record/", track_records.get_site_track_record),
    path("posts/create/", organising.create_post),
    path("posts/<int:post_id>/approve/", organising.approve_post),
    path("questions/<int:question_id>/resolve/", organising.resolve),
    path("questions/<int:question_id>/unresolve/", organising.unresolve),
    path("schema/", reference.schema),
    path("docs/", reference.page),
]

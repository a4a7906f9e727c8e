from django.urls import URLPattern, URLResolver, include, path
from django.views.generic import TemplateView

from contest.web import errors
from contest.web.views import (
    accounts,
    contests,
    leaderboards,
    questions,
    releases,
    reports,
    sheet,
    site,
    track,
)
from contest.web.views.manage import contests as manage
from contest.web.views.manage import people, resolutions, uploads
from contest.web.views.manage import questions as writing

handler400 = errors.bad_request
handler403 = errors.forbidden
handler404 = errors.not_found
handler500 = errors.server_error

question_patterns = [
    path("", questions.question, name="question"),
    path("preview/", questions.preview, name="preview"),
    path("comments/", questions.comment, name="comment"),
    path("comments/<int:comment_id>/remove/", questions.remove_comment, name="remove_comment"),
    path("edit/", writing.edit_question, name="edit_question"),
    path("clarify/", writing.clarify, name="clarify"),
    path("delete/", writing.delete_question, name="delete_question"),
    path("undo/", resolutions.undo, name="undo"),
    path("reopen/", resolutions.reopen, name="reopen"),
]

manage_patterns = [
    path("", manage.overview, name="manage"),
    path("invite/", manage.invite, name="invite"),
    path("settings/", manage.contest_settings, name="settings"),
    path("finalise/", manage.finalise, name="finalise"),
    path("delete/", manage.delete_contest, name="delete_contest"),
    path("questions/", writing.question_list, name="manage_questions"),
    path("questions/new/", writing.new_question, name="new_question"),
    path("questions/bulk/", writing.bulk_questions, name="bulk_questions"),
    path("resolve/", resolutions.resolve, name="resolve"),
    path("resolve/<int:proposal_id>/", resolutions.proposal, name="proposal"),
    path("members/", people.members, name="members"),
    path("entrants/", people.entrant_list, name="manage_entrants"),
    path("entrants/<int:entrant_id>/", people.entrant, name="manage_entrant"),
    path("claim-links/", people.claim_links, name="claim_links"),
    path("import/", uploads.new_upload, name="uploads"),
    path("import/<int:upload_id>/", uploads.upload, name="upload"),
]

contest_patterns: list[URLPattern | URLResolver] = [
    path("", contests.contest, name="contest"),
    path("questions/<int:question_id>/", include(question_patterns)),
    path("answer/", sheet.sheet, name="sheet"),
    path("leaderboard/", leaderboards.contest_leaderboard, name="leaderboard"),
    path("leaderboard/other-rules/", leaderboards.other_rules, name="other_rules"),
    path("leaderboard.csv", releases.leaderboard_file, name="leaderboard_file"),
    path("track-record/", track.contest_track_record, name="track_record"),
    path("report/", reports.own_report, name="own_report"),
    path("entrants/<int:entrant_id>/", reports.report, name="report"),
    path(
        "entrants/<int:entrant_id>/track-record/", track.entrant_track_record, name="entrant_record"
    ),
    path("rules/", contests.contest_rules, name="rules"),
    path("log/", contests.audit_log, name="log"),
    path("results/", releases.results, name="results"),
    path("results/<int:number>/", releases.release, name="release"),
    path("results/<int:number>/bundle.zip", releases.release_bundle, name="release_bundle"),
    path("bundle/", releases.bundle, name="bundle"),
    path("join/<str:code>/", contests.join, name="join"),
    path("manage/", include(manage_patterns)),
]

account_patterns: list[URLPattern | URLResolver] = [
    path("", accounts.account, name="account"),
    path("data/", accounts.download_data, name="download_data"),
    path("delete/", accounts.delete_account, name="delete_account"),
    path("claim/<int:entrant_id>/", accounts.claim_by_email, name="claim_by_email"),
    path("", include("allauth.account.urls")),
]

urlpatterns = [
    path("api/", include("contest.api.urls")),
    path("", contests.home, name="home"),
    path("contests/new/", manage.new_contest, name="new_contest"),
    path("contests/<slug:slug>/", include(contest_patterns)),
    path("leaderboard/", leaderboards.site_leaderboard, name="site_leaderboard"),
    path("track-record/", track.site_track_record, name="site_track_record"),
    path("people/<int:user_id>/", track.profile, name="profile"),
    path("scoring/", TemplateView.as_view(template_name="scoring.html"), name="scoring"),
    path("accounts/", include(account_patterns)),
    path("claim/<int:entrant_id>/<str:code>/", accounts.claim_by_link, name="claim"),
    path("unsubscribe/<str:code>/", accounts.unsubscribe, name="unsubscribe"),
    path("setup/<str:code>/", site.first_admin, name="first_admin"),
    path("site/people/", site.people, name="site_people"),
    path("site/status/", site.status, name="status"),
    path("healthz", site.healthz, name="healthz"),
]

from django.urls import path

from contest.api.views import comments, forecasts, questions, users

app_name = "api"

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
]

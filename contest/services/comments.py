from contest.models import Comment, Event, Question, User
from contest.models.comment import MAX_COMMENT_LENGTH
from contest.selectors import forecasts
from contest.services import audit
from scoring import InvalidInput


def post(
    author: User,
    question: Question,
    text: str,
    *,
    is_private: bool | None = None,
    attach_forecast: bool = True,
) -> Comment:
    """Unless it says otherwise, a bot's comment is private and a person's is public."""
    if not text.strip() or len(text) > MAX_COMMENT_LENGTH:
        raise InvalidInput(f"Write from 1 to {MAX_COMMENT_LENGTH:,} characters.", "text")
    return Comment.objects.create(
        question=question,
        author=author,
        text=text,
        is_private=author.is_bot if is_private is None else is_private,
        forecast=forecasts.standing(author, [question]).get(question.pk)
        if attach_forecast
        else None,
    )


def remove(comment: Comment, actor: User) -> None:
    """For its author, or an organiser."""
    question = comment.question
    if comment.author_id != actor.pk and not comment.is_private:
        audit.record(question.contest, actor, Event.Kind.QUESTION, "Removed a comment.", question)
    comment.delete()

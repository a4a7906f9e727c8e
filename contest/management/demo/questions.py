"""The demo's questions, about a town that does not exist."""

from datetime import datetime, timedelta
from typing import NamedTuple

from scoring import Binary, Date, Discrete, MultipleChoice, Numeric, QuestionType


class Topic(NamedTuple):
    title: str
    category: str
    type: QuestionType = Binary()
    unit: str = ""


def ongoing(today: datetime) -> tuple[list[Topic], list[Topic]]:
    """Those that are open, and those that have resolved."""

    def days(first: int, last: int) -> Date:
        earliest, latest = ((today + timedelta(days=count)).timestamp() for count in (first, last))
        return Date(earliest, latest, open_upper=True)

    sites = MultipleChoice(("The old gasworks", "Station Road", "The quayside", "Somewhere else"))
    clubs = MultipleChoice(("Harbour Rovers", "Mill Lane", "Northgate Athletic"))
    still_open = [
        Topic("Will the new footbridge open on schedule?", "Transport"),
        Topic("Where will the council put the new library?", "Council", sites),
        Topic(
            "How high will the river peak this season?",
            "Weather",
            Numeric(1, 6, True, True),
            "metres",
        ),
        Topic(
            "How many of the 15 council seats will change hands?",
            "Council",
            Discrete(0, 15),
            "seats",
        ),
        Topic("When will the first tram run?", "Transport", days(60, 700)),
        Topic("Will Harbour Rovers be promoted?", "Sport"),
        Topic(
            "How many people will visit the lantern festival?",
            "Culture",
            Numeric(1000, 100_000, True, True, 0),
            "visitors",
        ),
        Topic("Will the market hall be listed as a historic building?", "Culture"),
    ]
    resolved = [
        Topic("Which club will win the town cup?", "Sport", clubs),
        Topic(
            "How much rain will fall in the wettest week?",
            "Weather",
            Numeric(0, 200, open_upper=True),
            "mm",
        ),
        Topic(
            "On how many days will the ferry be cancelled?",
            "Transport",
            Discrete(0, 20, open_upper=True),
            "days",
        ),
        Topic("When will the lido reopen?", "Culture", days(-70, -12)),
        Topic(
            "What will a monthly bus pass cost?", "Transport", Numeric(30, 90, True, True), "crowns"
        ),
        *yes_or_no("this quarter")[::3],
    ]
    return still_open, resolved


def yes_or_no(period: str) -> list[Topic]:
    events = {
        "Transport": (
            "the night bus keep running", "the station get a second platform",
            "parking charges go up", "the ring road close for a week", "the ferry fare rise",
            "the high street go car-free", "a cycle hire scheme start", "bus drivers strike",
        ),
        "Council": (
            "the budget pass at the first vote", "the mayor face a confidence motion",
            "the town hall be sold", "rates rise by over 5%", "a by-election be called",
            "the housing plan be approved", "bin collections go fortnightly", "the audit be late",
        ),
        "Weather": (
            "snow settle on the quay", "the reservoir run low", "a heat record fall",
            "the flood barrier be raised", "hail damage the orchards", "the canal freeze over",
        ),
        "Sport": (
            "Mill Lane change their manager", "the marathon sell out", "the regatta be rained off",
            "the rowing eight win a medal", "the cricket pavilion be rebuilt",
        ),
        "Culture": (
            "the cinema reopen", "the museum go free", "a film be shot in the old town",
            "the choir reach the final", "the bookshop expand",
        ),
    }  # fmt: skip
    return [
        Topic(f"Will {event} {period}?", category)
        for category, phrases in events.items()
        for event in phrases
    ]

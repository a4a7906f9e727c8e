"""A whole contest, as files and the site both hand it to the scorer."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from scoring.question import Entries, Question
from scoring.rule import Rule
from scoring.timeline import Timeline, build_timeline


@dataclass(frozen=True, slots=True)
class Entrant:
    """`email` only lets its owner claim an imported entry. It is never shown or exported."""

    name: str
    is_bot: bool = False
    unranked: bool = False
    group: str = ""
    email: str = ""


@dataclass(frozen=True, eq=False)
class Contest:
    """`entries` has an item for each question; `entrants` is keyed by forecaster number."""

    questions: Sequence[Question]
    entries: Sequence[Entries]
    entrants: Mapping[int, Entrant]
    rule: Rule

    @property
    def outsiders(self) -> list[int]:
        """Those who are scored without being peers."""
        if self.rule.bots_are_peers:
            return []
        return [number for number, entrant in self.entrants.items() if entrant.is_bot]

    @property
    def unranked(self) -> list[int]:
        return [number for number, entrant in self.entrants.items() if entrant.unranked]

    def timelines(self) -> Iterator[tuple[Question, Timeline]]:
        outsiders = self.outsiders
        for question, entries in zip(self.questions, self.entries, strict=True):
            yield question, build_timeline(question, entries, outsiders)

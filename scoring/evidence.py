"""Track records for a set of questions, with the counts that go beside them."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from scoring.analysis import Cards, Facts
from scoring.scores import AGGREGATE_NAMES, COMMUNITY, SKILL
from scoring.track_record import Record, TrackRecord, track_record


@dataclass(frozen=True)
class Counts:
    """Someone who entered two contests counts as two forecasters."""

    questions: int
    forecasts: int
    forecasters: int


@dataclass(frozen=True)
class Evidence:
    """`counts` is by kind of question, and `records` by the name of whose they are."""

    counts: dict[str, Counts]
    records: dict[str, TrackRecord]

    def as_json(self) -> dict[str, Any]:
        """The contents of track-record.json. Scores are null where there are no such questions."""
        named = {"community": AGGREGATE_NAMES[COMMUNITY], "skill": AGGREGATE_NAMES[SKILL]}
        records = {key: asdict(self.records[name]) for key, name in named.items()}
        found: dict[str, Any] = {}
        for kind, counts in self.counts.items():
            error = "crps" if kind == "ranged" else "brier"
            parts = {key: record[kind] for key, record in records.items()}
            means = {f"{key}_{error}": part and part[error] for key, part in parts.items()}
            found[kind] = asdict(counts) | means | parts
        binary, ranged = found["binary"]["community"], found["ranged"]["community"]
        found["binary"]["share_worse_if_calibrated"] = (
            binary and binary["simulation"]["share_worse"]
        )
        found["ranged"]["uniform_crps"] = ranged and ranged["uniform_crps"]
        return found


def gather_evidence(facts: Sequence[Facts], cards: Mapping[str, Sequence[Cards]]) -> Evidence:
    """`facts` has an item per contest, at least one, and so has each subject's `cards`."""
    kinds = {
        "binary": [each.take(each.is_binary) for each in facts],
        "multiple_choice": [each.take(~each.is_binary & ~each.is_ranged) for each in facts],
        "ranged": [each.take(each.is_ranged) for each in facts],
    }
    counts = {
        kind: Counts(
            questions=sum(len(each) for each in chosen),
            forecasts=sum(int(each.forecasts.sum()) for each in chosen),
            forecasters=sum(each.forecasters for each in chosen),
        )
        for kind, chosen in kinds.items()
    }
    records = {
        name: track_record(Record.stack([f.record(c) for f, c in zip(facts, own, strict=True)]))
        for name, own in cards.items()
    }
    return Evidence(counts, records)

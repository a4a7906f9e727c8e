"""Simulated forecasters. Each sees the truth through noise, which thins as the close nears."""

import numpy as np

from scoring import Entries, MultipleChoice, QuestionType, Ranged
from scoring.arrays import Floats
from scoring.percentiles import cdf_from_percentiles

_COLOURS = [
    "Amber",
    "Azure",
    "Coral",
    "Dusky",
    "Golden",
    "Hazel",
    "Indigo",
    "Ivory",
    "Jade",
    "Misty",
    "Olive",
    "Russet",
    "Sable",
    "Scarlet",
    "Silver",
    "Tawny",
    "Umber",
    "Violet",
]
_ANIMALS = [
    "Badger",
    "Crane",
    "Curlew",
    "Dipper",
    "Finch",
    "Gannet",
    "Hare",
    "Heron",
    "Kestrel",
    "Lark",
    "Lynx",
    "Marten",
    "Newt",
    "Otter",
    "Owl",
    "Plover",
    "Puffin",
    "Raven",
    "Seal",
    "Stoat",
    "Swift",
    "Tern",
    "Vole",
    "Wren",
]


class Simulation:
    def __init__(self, seed: int) -> None:
        self.random = np.random.default_rng(seed)
        self.names = [f"{colour} {animal}" for colour in _COLOURS for animal in _ANIMALS]
        self.random.shuffle(self.names)
        self.noise = self.random.lognormal(-0.3, 0.45, len(self.names))

    def question(
        self, kind: QuestionType, people: int, times: tuple[int, int], updates: float
    ) -> tuple[Entries, str]:
        """Forecasts made between two times by most of the first `people`, and the outcome."""
        random = self.random
        keen = np.flatnonzero(random.random(people) < random.uniform(0.7, 0.98))
        who = np.repeat(keen, 1 + random.poisson(updates, len(keen)))
        when = np.sort(random.beta(0.8, 1.1, len(who)))
        random.shuffle(who)
        lines = kind.width if isinstance(kind, MultipleChoice) else 1
        # News arrives in a few jumps, which take the crowd from its first guess towards the truth.
        truth = random.normal(-0.4, 1.9, lines)
        news = np.searchsorted(np.sort(random.random(4)), when)
        views = truth + random.normal(0, 0.9, (5, lines)) * np.linspace(1, 0.35, 5)[:, None]
        # Like real crowds, they are too timid, and too ready to expect things to happen.
        seen = (
            0.35 + 0.6 * views[news] + random.normal(size=(len(who), lines)) * self.noise[who, None]
        )
        values = self._forecasts(kind, seen, self.noise[who])
        made = (times[0] + when * (times[1] - times[0])).astype(np.int64)
        return Entries(who, made, values), self._outcome(kind, truth)

    def _forecasts(self, kind: QuestionType, seen: Floats, noise: Floats) -> Floats:
        if isinstance(kind, Ranged):
            spreads = np.outer(0.07 + 0.05 * noise, (-1, 0, 1.3))
            points = kind.value_at((_position((seen - 0.35) / 0.6) + spreads).clip(0.02, 0.98))
            return np.array(
                [
                    cdf_from_percentiles(kind, list(zip((0.1, 0.5, 0.9), row, strict=True)))
                    for row in points
                ]
            )
        if isinstance(kind, MultipleChoice):
            return kind.rescale(_shares(seen * 0.7).round(2))
        return (1 / (1 + np.exp(-seen))).round(2).clip(0.01, 0.99)

    def _outcome(self, kind: QuestionType, truth: Floats) -> str:
        if isinstance(kind, Ranged):
            value = float(kind.value_at(_position(truth[0] + self.random.normal(0, 0.5))))
            return kind.spell_value(round(value))
        if isinstance(kind, MultipleChoice):
            return str(self.random.choice(kind.options, p=_shares(truth[None])[0]))
        return "yes" if self.random.random() < 1 / (1 + np.exp(-truth[0])) else "no"


def _position(belief: Floats) -> Floats:
    return 0.5 + 0.4 * np.tanh(belief / 5)


def _shares(beliefs: Floats) -> Floats:
    return np.exp(beliefs) / np.exp(beliefs).sum(axis=1, keepdims=True)

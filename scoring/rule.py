from dataclasses import dataclass
from decimal import Decimal

from scoring.errors import InvalidInput

SCORES = ("peer", "baseline", "relative", "brier")
TIMINGS = ("average", "spot")
TOTALS = ("sum", "mean")
_MAX_POOL = 10**12


@dataclass(frozen=True)
class Rule:
    """How a contest is scored and ranked. A Brier total is always a mean."""

    score: str = "peer"
    timing: str = "average"
    total: str = "sum"
    min_answers: int = 1
    bots_are_peers: bool = False
    prize_pool: Decimal = Decimal(0)
    min_payout: Decimal = Decimal(0)

    def __post_init__(self) -> None:
        for field, allowed in (("score", SCORES), ("timing", TIMINGS), ("total", TOTALS)):
            if getattr(self, field) not in allowed:
                raise InvalidInput(f"The {field} must be one of: {', '.join(allowed)}.", field)
        if self.min_answers < 0:
            raise InvalidInput("The minimum number of answers cannot be negative.", "min_answers")
        for field in ("prize_pool", "min_payout"):
            amount = Decimal(getattr(self, field))
            if not amount.is_finite() or not 0 <= amount < _MAX_POOL or amount * 100 % 1:
                raise InvalidInput("Give an amount of 0 or more, in whole cents.", field)
        if self.min_payout > self.prize_pool:
            raise InvalidInput("The minimum payout is more than the prize pool.", "min_payout")
        if self.lowest_wins:
            if self.prize_pool:
                raise InvalidInput("Prizes cannot be shared by Brier score.", "prize_pool")
            object.__setattr__(self, "total", "mean")

    @property
    def lowest_wins(self) -> bool:
        return self.score == "brier"

    def describe(self) -> str:
        """
        >>> Rule(timing="spot", min_answers=13).describe()
        'Sum of spot Peer scores, highest first; at least 13 answers to be ranked.'
        """
        timing = "time-averaged" if self.timing == "average" else "spot"
        text = (
            f"{self.total.capitalize()} of {timing} {self.score.capitalize()} scores, "
            f"{'lowest' if self.lowest_wins else 'highest'} first"
        )
        if self.min_answers > 1:
            text += f"; at least {self.min_answers} answers to be ranked"
        if self.bots_are_peers:
            text += "; bots count as peers"
        return text + "."

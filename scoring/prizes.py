import numpy as np

from scoring.arrays import Floats, Ints
from scoring.rule import Rule


def share_prizes(total: Floats, rank: Ints, rule: Rule) -> tuple[Floats, Ints]:
    """Each row's share of the pool, by its squared positive total, and its payout in cents.

    >>> from decimal import Decimal
    >>> rule = Rule(prize_pool=Decimal(520), min_payout=Decimal(50))
    >>> share_prizes(np.array([30.0, 10, 10]), np.array([1, 2, 2]), rule)[1].tolist()
    [52000, 0, 0]
    """
    shares = np.where((rank > 0) & (not rule.lowest_wins), 0.0, np.nan)
    cents = np.zeros(len(total), np.int64)
    winners = np.flatnonzero((shares == 0) & (total > 1e-9))
    if not len(winners):
        return shares, cents

    # Tied entrants form one tier, which is kept, dropped and rounded as a whole.
    _, tier, sizes = np.unique(rank[winners], return_inverse=True, return_counts=True)
    claims = np.bincount(tier, total[winners] ** 2) / sizes
    pool = int(rule.prize_pool * 100)
    payout_if_last = pool * claims / (claims * sizes).cumsum()
    kept = max(int((payout_if_last >= int(rule.min_payout * 100) - 1e-6).sum()), 1)
    claims[kept:] = 0
    tier_shares = claims / (claims * sizes).sum()
    shares[winners] = tier_shares[tier]
    cents[winners] = _whole_cents(pool, tier_shares[:kept], sizes[:kept], len(sizes))[tier]
    return shares, cents


def _whole_cents(pool: int, shares: Floats, sizes: Ints, tiers: int) -> Ints:
    """Round down, then hand out the rest, a cent a head, to the tiers that lost most by it.

    No tier is ever lifted above a better one.
    """
    exact = pool * shares
    cents = np.floor(exact + 1e-6).astype(np.int64)
    left = pool - int((cents * sizes).sum())
    by_loss = [(tier, 1) for tier in np.argsort(cents - exact, kind="stable").tolist()]
    # Cents that no tie could split then go to the best tier that can.
    by_rank = [(tier, pool) for tier in range(len(sizes))]
    for tier, most in by_loss + by_rank:
        if not left:
            break
        headroom = cents[tier - 1] - cents[tier] if tier else pool
        extra = min(most, headroom, left // sizes[tier])
        cents[tier] += extra
        left -= extra * sizes[tier]
    return np.pad(cents, (0, tiers - len(cents)))

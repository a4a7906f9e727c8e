import numpy as np

from scoring.arrays import Floats

_EXACT_SPLIT = 1e-12


def weighted_quantiles(
    values: Floats, weights: Floats, levels: tuple[float, ...], doubt: float = 0
) -> Floats:
    """Quantiles of `values` under each column of `weights`, as columns by levels.

    On an exact split the answer is midway between the two values. `doubt` is a share of the weight
    that may be missing: a quantile that it could have moved is NaN.

    >>> weighted_quantiles(np.array([0.25, 0.75]), np.array([[1.0, 1], [1, 3]]), (0.5,))
    array([[0.5 ],
           [0.75]])
    """
    distinct, codes = np.unique(values, return_inverse=True)
    cumulative = np.array([np.bincount(codes, column) for column in weights.T])
    cumulative.cumsum(axis=1, out=cumulative)
    total, slack = cumulative[:, -1:], _EXACT_SPLIT + doubt
    low = np.column_stack([(cumulative >= total * (q - slack)).argmax(axis=1) for q in levels])
    high = np.column_stack([(cumulative > total * (q + slack)).argmax(axis=1) for q in levels])
    quantiles = (distinct[low] + distinct[high]) / 2
    return np.where(low == high, quantiles, np.nan) if doubt else quantiles

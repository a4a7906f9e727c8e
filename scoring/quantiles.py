import numpy as np

from scoring.arrays import Floats

_EXACT_SPLIT = 1e-12


def weighted_quantiles(values: Floats, weights: Floats, levels: tuple[float, ...]) -> Floats:
    """Quantiles of `values` under each column of `weights`, as columns by levels.

    On an exact split the answer is midway between the two values.

    >>> weighted_quantiles(np.array([0.25, 0.75]), np.array([[1.0, 1], [1, 3]]), (0.5,))
    array([[0.5 ],
           [0.75]])
    """
    distinct, codes = np.unique(values, return_inverse=True)
    totals = np.array([np.bincount(codes, column) for column in weights.T])
    cumulative = totals.cumsum(axis=1)
    shares = cumulative / cumulative[:, -1:]
    quantiles = [
        distinct[(shares >= level - _EXACT_SPLIT).argmax(axis=1)]
        + distinct[(shares > level + _EXACT_SPLIT).argmax(axis=1)]
        for level in levels
    ]
    return np.column_stack(quantiles) / 2

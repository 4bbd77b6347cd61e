"""Prices, resampling and summaries of tables."""

import numpy as np


def normal_cdf(d: np.ndarray) -> np.ndarray:
    """Abramowitz and Stegun 26.2.17, since NumPy has no error function."""
    k = 1 / (1 + 0.2316419 * np.abs(d))
    series = k * (
        0.31938153 + k * (-0.356563782 + k * (1.781477937 + k * (-1.821255978 + k * 1.330274429)))
    )
    tail = np.exp(-0.5 * d * d) / np.sqrt(2 * np.pi) * series
    return np.where(d > 0, 1 - tail, tail)


def black_scholes(spot: np.ndarray, strike: np.ndarray, years: np.ndarray) -> np.ndarray:
    """The prices of European calls and puts."""
    rate, volatility = 0.02, 0.3
    spread = volatility * np.sqrt(years)
    d1 = (np.log(spot / strike) + (rate + 0.5 * volatility**2) * years) / spread
    d2 = d1 - spread
    discounted = strike * np.exp(-rate * years)
    call = spot * normal_cdf(d1) - discounted * normal_cdf(d2)
    put = call - spot + discounted
    return np.stack([call, put])


def bootstrap(data: np.ndarray, draws: np.ndarray) -> np.ndarray:
    """95% intervals for the mean, the deviation and the median. A row of draws is a resample."""
    estimates = np.zeros((draws.shape[0], 3))
    for i in range(draws.shape[0]):
        sample = data[draws[i]]
        estimates[i, 0] = sample.mean()
        estimates[i, 1] = sample.std()
        estimates[i, 2] = np.median(sample)
    return np.quantile(estimates, [0.025, 0.975], axis=0)


def correlation(table: np.ndarray) -> np.ndarray:
    """The correlations of a table's columns, without its rows that hold an outlier."""
    scores = (table - table.mean(axis=0)) / table.std(axis=0)
    kept = table[(np.abs(scores) < 3).all(axis=1)]
    scores = (kept - kept.mean(axis=0)) / kept.std(axis=0)
    return scores.T @ scores / kept.shape[0]

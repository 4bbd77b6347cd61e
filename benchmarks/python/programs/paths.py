"""Dynamic programming and shortest paths."""

import numpy as np


def row_loop(energy: np.ndarray) -> np.ndarray:
    """The cost of the cheapest seam from the top row to each pixel, as in seam carving."""
    cost = energy.copy()
    for i in range(1, cost.shape[0]):
        above = cost[i - 1]
        cost[i, 1:-1] += np.minimum(np.minimum(above[:-2], above[1:-1]), above[2:])
        cost[i, 0] += above[:2].min()
        cost[i, -1] += above[-2:].min()
    return cost


def edit_distance(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Levenshtein's table, filled an element at a time."""
    table = np.zeros((a.size + 1, b.size + 1), dtype=np.int64)
    table[:, 0] = np.arange(a.size + 1)
    table[0, :] = np.arange(b.size + 1)
    for i in range(1, a.size + 1):
        for j in range(1, b.size + 1):
            replaced = table[i - 1, j - 1] + (0 if a[i - 1] == b[j - 1] else 1)
            table[i, j] = min(replaced, table[i - 1, j] + 1, table[i, j - 1] + 1)
    return table


def floyd_warshall(weights: np.ndarray) -> np.ndarray:
    """The shortest distances between all pairs of nodes."""
    distance = weights.copy()
    for k in range(distance.shape[0]):
        distance = np.minimum(distance, distance[:, k, None] + distance[k, :])
    return distance


def dijkstra(weights: np.ndarray) -> np.ndarray:
    """The shortest distances from each of the first eight nodes of a dense graph."""
    n = weights.shape[0]
    distances = np.full((8, n), np.inf)
    for source in range(8):
        distance = distances[source]
        distance[source] = 0
        visited = np.zeros(n, dtype=bool)
        for _ in range(n):
            node = np.where(visited, np.inf, distance).argmin()
            visited[node] = True
            through = distance[node] + weights[node]
            shorter = through < distance
            distance[shorter] = through[shorter]
    return distances

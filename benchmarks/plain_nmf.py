"""The incremental NMF in plain sparse numpy: what a careful user would write in an afternoon."""

import numpy as np


class PlainNMF:
    def __init__(self, rows: int, keywords: int, seed: int) -> None:
        self.K = np.random.default_rng(seed).uniform(0, 0.006, (rows + keywords, 70))
        self.sums = self.K.sum(axis=0)
        self.rows = rows

    def learn(self, rows: np.ndarray, counts: np.ndarray, keyword: int) -> None:
        rows, v = np.append(rows, self.rows + keyword), np.append(counts, counts.sum())
        W, h = self.K[rows] / self.sums, np.full(70, v.sum() / 70)
        for _ in range(30):
            h *= (v / (W @ h)) @ W
        increments = W * h * (v / (W @ h))[:, None]
        self.K[rows] += increments
        self.sums += increments.sum(axis=0)

    def guesses(self, utterances: list[tuple[np.ndarray, np.ndarray]]) -> np.ndarray:
        Wc = self.K[self.rows :] / self.sums
        acoustic = 1 - Wc.sum(axis=0)
        guesses = []
        for rows, v in utterances:
            Wa, h = self.K[rows] / self.sums, np.full(70, v.sum() / 70)
            for _ in range(30):
                h *= (v / (Wa @ h)) @ Wa / acoustic
            guesses.append((Wc @ h).argmax())
        return np.array(guesses)

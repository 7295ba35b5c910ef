"""The incremental NMF memory of the ACORNS model (Gubian, Bergmann and Boves)."""

import math
from collections.abc import Mapping, Sequence
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from firstwords.agents.memories import nmf_kernel
from firstwords.agents.memories.index import Index, grown
from firstwords.agents.memory import Forgetful, Load, Memory
from firstwords.encoders.basics.describing import Detail, Label, with_keywords
from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.basics.names import keys_of, visual_key
from firstwords.encoders.utterance import Utterance


class NMF(Memory):
    """Non-negative matrix factorisation under the KL divergence, one utterance at a time.

    W is K with each column scaled to sum to 1. With v = [counts ; c * sum(counts) * visual]:

        learn   repeat  h_j <- h_j sum_i W_ij v_i / (Wh)_i
                then    K <- gamma K + W_ij h_j v_i / (Wh)_i
        test    repeat  h_j <- h_j [sum_i Wa_ij v_i / (Wa h)_i] / sum_i Wa_ij;  scores = Wc h

    The paper does not give its update, so this MAP form is a reconstruction.

    Learning touches only the utterance's own rows. A row that is first met late behaves as if it
    had been there from the start: its random values come from the seed and the feature's name, and
    have decayed like the others. h is found in single precision.

    If the random start is spread over far more rows than the input uses, many keywords land in one
    column. So by default `prior_rows` is twice the square of the number of features in an average
    utterance, but at most 15 times the number that the encoder can give. It is kept between 100 and
    110,000, which speech reaches.
    """

    about = (
        "It used non-negative matrix factorisation {@lee1999} under the Kullback–Leibler "
        "divergence, after the ACORNS model {@gubian2010}, on the feature counts of one utterance "
        "at a time. The incremental update was a maximum a posteriori reconstruction, which may "
        "differ from that of ACORNS."
    )
    details = (
        Detail(
            "The counts were factorised jointly with what was in view, which at test was "
            "reconstructed from the utterance alone.",
            when=with_keywords,
        ),
        Detail(
            "An utterance's familiarity was the log likelihood of its features for each count, "
            "under the mixture of columns that explained them best.",
            when=lambda study: study.asked_familiarity,
        ),
    )
    tuned = (
        "were tuned on synthetic speech, the Free Spoken Digit Dataset and the ACORNS Caregiver "
        "corpus"
    )

    class Options(Forgetful):
        columns: Annotated[int, Field(ge=1, le=2000), Label("the number of columns")] = 70
        """r, the number of columns of W. By default, two for each keyword if that is more."""
        iterations: Annotated[
            int,
            Field(ge=1, le=1000),
            Label("the number of updates of the activations", unit="for each utterance"),
        ] = 30
        """How often h is updated, in learning and at test."""
        prior: Annotated[
            float, Field(ge=1e-9, le=1000), Label("the mean of the uniform initial entries")
        ] = 0.003
        """a: entries of K start as Uniform(0, 2a)."""
        prior_rows: Annotated[
            int, Field(ge=1, le=2_000_000), Label("the number of rows in a column's initial mass")
        ] = 110_000
        """A column starts with a mass of a x this. By default it is sized from the corpus."""
        keyword_weight: Annotated[
            float,
            Field(ge=1e-6, le=1000),
            Label(
                "the weight of a keyword",
                unit="relative to its whole utterance",
                when=with_keywords,
            ),
        ] = 1
        """c: the weight of a keyword against the whole sound of its utterance."""

    options: Options
    saved_state = ("heard", "index", "visual_rows", "K", "written", "mass")

    @classmethod
    def defaults_for(cls, load: Load) -> dict[str, Any]:
        # If the prior is spread over far more rows than the input uses, a fresh column explains
        # an utterance worse than any used one does, and all keywords end in a few columns.
        # The rows in use grow with the length of an utterance, as far as there are features.
        rows = min(2 * (load.entries / load.utterances) ** 2, 15 * load.features, 110_000)
        return {
            "prior_rows": int(float(f"{max(rows, 100):.2g}")),
            "columns": min(max(70, 2 * load.keywords), 2000),
        }

    def __init__(self, options: Any = None, seed: int = 0) -> None:
        super().__init__(options, seed)
        self.heard = 0
        self.index = Index()
        self.visual_rows: dict[str, int] = {}
        # Room that is never written costs nothing, and saves copying as K grows.
        room = min(self.options.prior_rows, 2**23 // self.options.columns)
        self.K = np.zeros((room, self.options.columns))
        self.written = np.zeros(0, np.int64)  # when each row of K was last brought up to date
        self.mass = np.zeros((2, self.options.columns))  # column sums: acoustic, conceptual
        self.mass[0] = self.options.prior * self.options.prior_rows
        self._read: tuple[np.ndarray, np.ndarray, np.ndarray] | None = None

    def learn(self, utterance: Utterance) -> None:
        options, sounds, known = self.options, len(utterance.features), len(self.index)
        weight = options.keyword_weight * float(utterance.counts.sum())
        seen = np.array([visual_key(name) for name in utterance.visual], np.int64)
        keys = np.concatenate([utterance.features, seen])
        v = np.concatenate([utterance.counts, [weight * x for x in utterance.visual.values()]])
        rows = self.index.add(keys)
        self.visual_rows |= zip(utterance.visual, rows[sounds:].tolist(), strict=True)
        self.K, self.written = grown(self.K, len(self.index)), grown(self.written, len(self.index))
        self.heard += 1
        self._read = None
        nmf_kernel.learn(
            self.K, self.written, self.mass, rows, keys, v, sounds, known, self.heard,
            1 - options.forgetting, options.iterations, self.seed, options.prior,
        )  # fmt: skip

    def activations(self, utterance: Utterance, only: np.ndarray | None = None) -> np.ndarray:
        rows = self.index.find(utterance.features)
        scale, gain, _ = self._reading()
        if only is None:
            return self._infer(self.K, rows, utterance, scale, gain)
        h = np.zeros(len(scale))
        if len(only):
            only = np.unique(np.arange(len(h))[only])
            K = self._read_rows(rows, utterance.features, only)
            h[only] = self._infer(K, np.arange(len(K)), utterance, scale[only], gain[only])
        return h

    def _read_rows(self, rows: np.ndarray, keys: np.ndarray, columns: np.ndarray) -> np.ndarray:
        return nmf_kernel.read_rows(
            self.K, rows, keys.copy(), columns, self.seed, self.options.prior
        )

    def _infer(
        self, K: np.ndarray, rows: np.ndarray, heard: Utterance, scale: np.ndarray, gain: np.ndarray
    ) -> np.ndarray:
        keys = heard.features.copy()  # writable, so that one compiled kernel serves both uses
        return nmf_kernel.infer(
            K, rows, keys, heard.counts.astype(float), scale, gain,
            self.options.iterations, self.seed, self.options.prior,
        )  # fmt: skip

    def _reading(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """What every test needs: W / K and 1 / sum_i Wa_ij for each column, and Wc."""
        if self._read is None:
            total, seen = self.mass.sum(axis=0), np.array(list(self.visual_rows.values()), int)
            self._read = 1 / total, total / self.mass[0], self._rows_of_w(seen)
        return self._read

    def keyword_scores(self, utterance: Utterance) -> Mapping[str, float]:
        rows = self.index.find(utterance.features)
        if rows.max(initial=-1) < 0:
            return dict.fromkeys(self.visual_rows, 0.0)  # random starting values are no evidence
        scale, gain, Wc = self._reading()
        scores = Wc @ self._infer(self.K, rows, utterance, scale, gain)
        return dict(zip(self.visual_rows, scores.tolist(), strict=True))

    def familiarity(self, utterance: Utterance) -> float:
        """The mean of log p_i over the counts, where p is Wa h scaled to sum to 1."""
        options, keys = self.options, utterance.features
        if not len(keys):
            return -math.log(options.prior_rows)
        rows, mixture = self.index.find(keys), self._reading()[0] * self.activations(utterance)
        K = self._read_rows(rows, keys, np.arange(options.columns))
        # A row is decayed only when it is next written, and one never heard has its starting value.
        ages = np.full(len(rows), self.heard)
        ages[rows >= 0] -= self.written[rows[rows >= 0]]
        logs = np.log(K @ mixture / (self.mass[0] @ mixture))
        logs += ages * math.log1p(-options.forgetting)
        return float(np.average(logs, weights=utterance.counts))

    def concepts(self) -> tuple[list[str], np.ndarray]:
        return list(self.visual_rows), self._reading()[2].copy()

    def word_vectors(self, words: Sequence[str]) -> np.ndarray:
        """A word's vector is its row of W."""
        rows = self.index.find(keys_of(words))
        vectors = np.zeros((len(words), self.options.columns))
        vectors[rows >= 0] = self._rows_of_w(rows[rows >= 0])
        return vectors

    def column_mass(self) -> np.ndarray:
        start = self.options.prior * self.options.prior_rows
        return (self.mass.sum(axis=0) - start * (1 - self.options.forgetting) ** self.heard).clip(0)

    @property
    def acoustic_size(self) -> int:
        return self.options.prior_rows

    def acoustic_rows(self, features: np.ndarray) -> np.ndarray:
        gamma = 1 - self.options.forgetting
        if gamma**self.heard < 1e-120:
            raise InputError(
                f"After {self.heard} utterances, forgetting has taken old rows below what can be "
                "compared. Lower forgetting, or probe the columns over a shorter schedule."
            )
        rows = self.index.find(features)
        found = self._read_rows(rows, features, np.arange(self.options.columns))
        if gamma < 1:
            found[rows >= 0] /= gamma ** self.written[rows[rows >= 0], None]
        return found

    def _rows_of_w(self, rows: np.ndarray) -> np.ndarray:
        kept = (1 - self.options.forgetting) ** (self.heard - self.written[rows, None])
        return self.K[rows] * kept / self.mass.sum(axis=0)

    def bytes_needed(self, load: Load) -> int:
        # K has a copy while it grows, and Wc takes several to work out.
        return (12 * load.features + 36 * load.keywords) * self.options.columns

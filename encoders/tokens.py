"""Text as a learner hears it."""

import numpy as np

from firstwords.encoders.basics.describing import Facts, Sentences, Told
from firstwords.encoders.basics.notes import note
from firstwords.encoders.basics.settings import Settings
from firstwords.encoders.corpus import Corpus
from firstwords.encoders.encoder import Encoder, Encoding, Lags


class Tokens(Encoder):
    """Tokens in order for word spaces; counts of tokens and lagged pairs for other memories."""

    media = ("text",)

    class Options(Settings):
        lags: Lags = [1, 2]
        """The distances, in tokens, at which pairs of tokens count as features."""

    def size(self, corpus: Corpus) -> tuple[int, int]:
        ids, types = corpus.symbols.ids.astype(np.int64), len(corpus.symbols.vocabulary)
        pairs = np.count_nonzero(np.diff(np.sort(ids[:-1] * types + ids[1:])))
        return 1 + len(self.options.lags), types + int(pairs) * len(self.options.lags)

    def encode(self, corpus: Corpus, training: np.ndarray, snr: float | None = None) -> Encoding:
        return self.encode_new(corpus, None)

    def encode_new(self, stimuli: Corpus, fitted: None, snr: float | None = None) -> Encoding:
        return Encoding(stimuli.symbols, tuple(self.options.lags), words=True)

    @classmethod
    def describe(cls, o: Told, facts: Facts) -> Sentences:
        yield "Learners received each utterance as its word tokens."
        lags = o.lags
        if facts.hear_pairs:
            pairs = ", and of pairs of tokens at lags of {lags}" if lags else ""
            wording = f"For {{who:q}}, an utterance's features were its counts of tokens{pairs}."
            yield note(wording, who=facts.hear_pairs, lags=lags)

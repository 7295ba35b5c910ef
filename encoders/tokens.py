"""Text as a learner hears it."""

from typing import Annotated

import numpy as np

from firstwords.encoders.basics.describing import Detail, Label
from firstwords.encoders.basics.settings import Settings
from firstwords.encoders.corpus import Corpus
from firstwords.encoders.encoder import Encoder, Encoding, Lags


class Tokens(Encoder):
    """Tokens in order for word spaces; counts of tokens and lagged pairs for other memories."""

    details = (
        Detail(
            "Learners received each utterance as its word tokens.",
            when=lambda study: not study.has_phonemes,
        ),
        Detail(
            "Learners received each utterance as unbroken phonemes. Those were its tokens, except "
            "for a learner with a segmenter, whose tokens were the words that this found.",
            when=lambda study: study.has_phonemes,
        ),
        Detail(
            "An utterance's features were its counts of tokens and of pairs of tokens.",
            when=lambda study: study.pairs_counted and study.lags,
        ),
        Detail(
            "An utterance's features were its counts of tokens.",
            when=lambda study: study.pairs_counted and not study.lags,
        ),
    )

    media = ("text",)

    class Options(Settings):
        lags: Annotated[
            Lags,
            Label("the lags of the pairs", unit="tokens", when=lambda study: study.pairs_counted),
        ] = [1, 2]
        """The distances, in tokens, at which pairs of tokens count as features."""

    def size(self, corpus: Corpus) -> tuple[int, int]:
        ids, types = corpus.symbols.ids.astype(np.int64), len(corpus.symbols.vocabulary)
        pairs = np.count_nonzero(np.diff(np.sort(ids[:-1] * types + ids[1:])))
        return 1 + len(self.options.lags), types + int(pairs) * len(self.options.lags)

    def encode(self, corpus: Corpus, training: np.ndarray, snr: float | None = None) -> Encoding:
        return self.encode_new(corpus, None)

    def encode_new(self, stimuli: Corpus, fitted: None, snr: float | None = None) -> Encoding:
        return Encoding(stimuli.symbols, tuple(self.options.lags), words=True)

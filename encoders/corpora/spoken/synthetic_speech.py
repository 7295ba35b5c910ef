"""Synthetic child-directed sentences, after the protocol of the ACORNS paper."""

from dataclasses import replace
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from firstwords.encoders.basics.describing import Label
from firstwords.encoders.basics.errors import refuse
from firstwords.encoders.basics.names import fold, rng_for
from firstwords.encoders.basics.settings import Count, Several
from firstwords.encoders.basics.tables import Table
from firstwords.encoders.corpora.manifest import SPAN_COLUMNS
from firstwords.encoders.corpora.reader import AudioOptions, CorpusOptions, Reader
from firstwords.encoders.corpora.spoken.recordings import recorded
from firstwords.encoders.corpora.spoken.synthesis import VOICES, Spoken, synthesise
from firstwords.encoders.corpus import Corpus

KEYWORDS = ["ball", "bath", "book", "bottle", "car", "daddy", "mummy", "nappy", "shoe", "telephone"]
CARRIERS = (
    "Look at the {}.",
    "Where is the {}?",
    "Here is a {} for you.",
    "Do you see the {}?",
    "What a nice {}!",
    "The {} is over there.",
    "Can you find the {} now?",
    "I like this {}.",
    "That is a big {}.",
    "Show me the {} please.",
    "The {} is here again.",
    "Is that your {}?",
)
_MOST_SENTENCES = 50_000  # about 3 GB of audio


class SyntheticSpeech(Reader):
    """Keywords in carrier sentences, spoken by espeak-ng on first use."""

    about = (
        "The corpus was synthetic speech, made with the espeak-ng synthesiser. Each voice said "
        "each keyword in carrier sentences, at 130 to 190 words a minute and a random pitch, in "
        "white noise at a signal-to-noise ratio of 30 dB."
    )
    seeded = True

    class Options(CorpusOptions):
        speakers: Annotated[int, Field(ge=1, le=len(VOICES)), Label("the number of voices")] = 4
        """How many of the voices f1, m1, f2, m2, f3, m3, f4 and m4 speak."""
        keywords: Annotated[
            Several[Annotated[str, Field(pattern=r"^\w[\w '-]{0,39}$")]],
            Field(min_length=1),
            Label("the keywords", optional=True),
        ] = KEYWORDS
        """The English words to learn."""
        train: Annotated[
            Count, Label("the number of training sentences", unit="for each voice and keyword")
        ] = 12
        """Training sentences for each speaker and keyword."""
        test: Annotated[
            int,
            Field(ge=0),
            Label("the number of test sentences", unit="for each voice and keyword"),
        ] = 3
        """Held-out sentences for each speaker and keyword."""

        @model_validator(mode="after")
        def _can_be_spoken(self) -> Self:
            if len({fold(word) for word in self.keywords}) < len(self.keywords):
                raise ValueError("a keyword is listed twice")
            if self.speakers * len(self.keywords) * (self.train + self.test) > _MOST_SENTENCES:
                raise ValueError(f"that is over the limit of {_MOST_SENTENCES:,} sentences")
            return self

    def read(self) -> Corpus:
        sentences = self._script()
        folder, spoken = synthesise(sentences, self.seed)
        faults = {
            f"'{sentence['keywords']}': {outcome.fault}"
            for sentence, outcome in zip(sentences, spoken, strict=True)
            if outcome.fault
        }
        refuse("corpus.keywords: English voices cannot say these.", sorted(faults))
        shown = ("file", "keywords", "speaker", "sex", "split", "text", "carrier")
        columns = {name: [sentence[name] for sentence in sentences] for name in shown}
        spans = list(map(_span, sentences, spoken))
        for edge, column in enumerate(SPAN_COLUMNS):
            columns[column] = [f"{span[edge]:.3f}" if span else "" for span in spans]
        rows = Table(folder, columns, list(range(1, len(sentences) + 1)))
        corpus = recorded(rows, folder, columns["file"], AudioOptions())
        return replace(corpus, source="synthetic speech", synthetic=True)

    def _script(self) -> list[dict[str, Any]]:
        sentences: list[dict[str, Any]] = []
        for speaker in list(VOICES)[: self.options.speakers]:
            for keyword in self.options.keywords:
                for part, takes in (("train", self.options.train), ("test", self.options.test)):
                    rng = rng_for(self.seed, speaker, keyword, part)
                    carriers = rng.permutation(len(CARRIERS))
                    for take in range(takes):
                        carrier = CARRIERS[carriers[take % len(CARRIERS)]]
                        sentence = {
                            "file": f"{len(sentences) + 1:05d}.wav",
                            "keywords": keyword,
                            "speaker": speaker,
                            "sex": "female" if speaker.startswith("f") else "male",
                            "split": part,
                            "text": carrier.format(keyword),
                            "carrier": carrier.format("_"),
                            "voice": VOICES[speaker],
                            "rate": int(rng.integers(130, 191)),
                            "pitch": int(rng.integers(35, 66)),
                        }
                        sentences.append(sentence)
        return sentences


def _span(sentence: dict[str, Any], spoken: Spoken) -> tuple[float, float] | None:
    """From the keyword's first word to the next word, or to the end of the sound.

    espeak-ng says some pairs, such as "is here", as one word. A keyword in one has no span.
    """
    first, starts = sentence["carrier"].index("_"), dict(reversed(spoken.words))
    last = first + len(sentence["keywords"])
    if first not in starts or (sentence["text"][last] == " " and last + 1 not in starts):
        return None
    return starts[first], min([*(x for place, x in spoken.words if place >= last), spoken.end])

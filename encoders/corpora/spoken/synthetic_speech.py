"""Synthetic child-directed sentences, after the protocol of the ACORNS paper."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from firstwords.encoders.basics.describing import Detail, Label
from firstwords.encoders.basics.errors import refuse
from firstwords.encoders.basics.names import fold, rng_for
from firstwords.encoders.basics.settings import Count, Several
from firstwords.encoders.basics.tables import Table
from firstwords.encoders.corpora.manifest import SPAN_COLUMNS
from firstwords.encoders.corpora.reader import AudioOptions, CorpusOptions, Reader
from firstwords.encoders.corpora.spoken.recordings import recorded
from firstwords.encoders.corpora.spoken.synthesis import VOICES, Spoken, synthesise
from firstwords.encoders.corpora.spoken.synthetic_languages import KEYWORDS, LANGUAGES
from firstwords.encoders.corpus import Corpus

_MOST_SENTENCES = 50_000  # about 3 GB of audio


class SyntheticSpeech(Reader):
    """Keywords in carrier sentences, spoken by espeak-ng on first use."""

    about = (
        "The corpus was synthetic speech, made with the espeak-ng synthesiser. Each voice said "
        "each keyword in carrier sentences, at 130 to 190 words a minute and a random pitch, in "
        "white noise at a signal-to-noise ratio of 30 dB."
    )
    details = (
        Detail(
            "The sentences that were not English had been written by a language model.",
            when=lambda study: study.languages != ["eng"],
        ),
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
        languages: Annotated[
            Several[Literal["eng", "spa", "fra", "jpn"]],
            Field(min_length=1),
            Label("the languages that each voice spoke", optional=True),
        ] = ["eng"]
        """Each voice names each keyword in each of these. They fill a column `language`."""
        train: Annotated[
            Count,
            Label("the number of training sentences", unit="for each voice, keyword and language"),
        ] = 12
        """Training sentences for each speaker, keyword and language."""
        test: Annotated[
            int,
            Field(ge=0),
            Label("the number of test sentences", unit="for each voice, keyword and language"),
        ] = 3
        """Held-out sentences for each speaker, keyword and language."""

        @model_validator(mode="after")
        def _can_be_spoken(self) -> Self:
            if len({fold(word) for word in self.keywords}) < len(self.keywords):
                raise ValueError("a keyword is listed twice")
            if len(set(self.languages)) < len(self.languages):
                raise ValueError("a language is listed twice")
            if self.languages != ["eng"] and not set(KEYWORDS).issuperset(self.keywords):
                raise ValueError(f"other languages have names only for {', '.join(KEYWORDS)}")
            cells = self.speakers * len(self.keywords) * len(self.languages)
            if cells * (self.train + self.test) > _MOST_SENTENCES:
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
        shown = ["file", "keywords", "speaker", "sex", "split", "text", "carrier"]
        if self.options.languages != ["eng"]:
            shown.append("language")
        columns = {name: [sentence[name] for sentence in sentences] for name in shown}
        spans = list(map(_span, sentences, spoken))
        for edge, column in enumerate(SPAN_COLUMNS):
            columns[column] = [f"{span[edge]:.3f}" if span else "" for span in spans]
        rows = Table(folder, columns, list(range(1, len(sentences) + 1)))
        corpus = recorded(rows, folder, columns["file"], AudioOptions())
        return replace(corpus, source="synthetic speech", synthetic=True)

    def _script(self) -> list[dict[str, Any]]:
        options = self.options
        sentences: list[dict[str, Any]] = []
        speakers = list(VOICES)[: options.speakers]
        for language, speaker, keyword in product(options.languages, speakers, options.keywords):
            for part, takes in (("train", options.train), ("test", options.test)):
                for sentence in self._takes(language, speaker, keyword, part, takes):
                    sentences.append({"file": f"{len(sentences) + 1:05d}.wav", **sentence})
        return sentences

    def _takes(
        self, code: str, speaker: str, keyword: str, part: str, takes: int
    ) -> Iterator[dict[str, Any]]:
        language = LANGUAGES[code]
        voice = VOICES[speaker]
        article, word = "", keyword
        if code != "eng":
            voice = f"{language.voice}+{voice.partition('+')[2]}"
            article, _, word = language.names[keyword].rpartition(" ")
        rng = rng_for(self.seed, speaker, keyword, part, *([] if code == "eng" else [code]))
        order = rng.permutation(len(language.carriers))
        for take in range(takes):
            carrier = language.carriers[order[take % len(order)]].format(f"{article} _".lstrip())
            yield {
                "keywords": keyword,
                "word": word,
                "language": code,
                "speaker": speaker,
                "sex": "female" if speaker.startswith("f") else "male",
                "split": part,
                "text": carrier.replace("_", word),
                "carrier": carrier,
                "voice": voice,
                "rate": int(rng.integers(130, 191)),
                "pitch": int(rng.integers(35, 66)),
            }


def _span(sentence: dict[str, Any], spoken: Spoken) -> tuple[float, float] | None:
    """From the keyword's first word to the next word, or to the end of the sound.

    espeak-ng says some pairs, such as "is here", as one word. A keyword in one has no span.
    """
    first, starts = sentence["carrier"].index("_"), dict(reversed(spoken.words))
    last = first + len(sentence["word"])
    if first not in starts or (sentence["text"][last] == " " and last + 1 not in starts):
        return None
    return starts[first], min([*(x for place, x in spoken.words if place >= last), spoken.end])

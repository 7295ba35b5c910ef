"""Where in an utterance a learner finds each keyword, and the sound of what it found."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from firstwords.agents.memory import Columns, KeywordScores, Load
from firstwords.encoders.basics.describing import Label
from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.basics.names import rng_for
from firstwords.encoders.corpus import Corpus
from firstwords.encoders.speech.front_end import RATE, SHIFT, power
from firstwords.simulation.probes.columns.concepts import concept_shares, keyword_of_columns
from firstwords.simulation.probes.items import ItemProbe, grouping, groups_of_rows, means
from firstwords.simulation.probes.probe import Measure, Moment, Situation
from firstwords.simulation.probes.recognition.accuracy import HeldOut, held_out_rows
from firstwords.simulation.probes.recognition.activations import Course, course
from firstwords.simulation.results.displays import Bespoke
from firstwords.simulation.results.quantity import Quantity

_BEST = 3  # stretches for each keyword or column
_MOST_PLAYED = 50  # keywords, and again columns
_PLAYED = 0.6  # seconds in a stretch
_RANGE = 60  # dB in a spectrogram


def share_inside(activation: np.ndarray, inside: np.ndarray) -> float:
    """Whether the peak is inside the word. Tied frames share it, so a flat line is at chance."""
    return float(inside[activation == activation.max()].mean())


class Locate(ItemProbe):
    """Each keyword's activation through held-out speech, and whether it peaks inside the word.

    With `episodic`, the activation is each fragment's part in the keyword's score, spread over the
    stretch where it matched best. With any other learner it is the keyword's score for the `window`
    around each moment, taken every 40 ms. Frames that tie share the peak, so a learner that has not
    met a keyword is at chance on it.

    The array `peaks` has the last look's peak times, in seconds of the utterance and in the order
    of the items' names. The report lists the best stretches for up to 50 keywords and 50 keyword
    columns, for each learner under its first schedule, in the pictured replicate.
    """

    about = (
        "It traced each keyword's activation through held-out utterances, from the times of a "
        "learner's matches or, where it gave none, in a sliding window. Where a keyword's span "
        "was known, it scored whether the peak fell inside it."
    )
    tuned = "include a window that was chosen among three, on strings of spoken digits"
    needs = (KeywordScores,)
    groups_its_items = True
    measures = {
        "located": Quantity("Share of peaks inside the word", 0, 1, "chance", headline="all"),
        "chance": Quantity("Chance", 0, 1),
    }
    title = "Where the words are"
    shows = (Bespoke("locate"),)

    class Options(HeldOut):
        window: Annotated[float, Field(ge=0.05, le=5), Label("the sliding window", unit="s")] = 0.3
        """The seconds in the sliding window, for learners that do not say where they match."""
        examples: Annotated[
            int, Field(ge=0, le=12), Label("the number of examples in the report", optional=True)
        ] = 3
        """How many utterances the report draws."""
        audio: Annotated[bool, Label("recordings saved with the results", optional=True)] = False
        """Put your recordings into the results and the report, as sound, spectrograms and text."""

    @classmethod
    def needs_sound(cls, options: Any, corpus: Corpus) -> bool:
        # Speech can be rebuilt from a spectrogram, so that too waits to be asked for.
        return bool(corpus.clips) and (options.audio or corpus.synthetic)

    def __init__(self, options: Any, situation: Situation) -> None:
        super().__init__(options, situation)
        corpus = situation.corpus
        if not corpus.clips:
            raise InputError(f"it needs recordings, and {corpus.source} is {corpus.medium}.")
        self.rows = held_out_rows(situation, options.split).tolist()
        self.keywords, self.ids = corpus.keyword_names, corpus.ids
        said = [(row, word) for row in self.rows for word in corpus.keywords[row]]
        # An item is one keyword of one utterance, with the spans where it is said.
        self.items = {item: spans for item in said if len(spans := self._spans(*item))}
        rows = [row for row, _ in self.items]
        self.names, self.speakers = list(self.ids[rows]), list(corpus.table["speaker"].iloc[rows])
        self.groups = {
            "keyword": grouping([word for _, word in self.items]),
            **groups_of_rows(situation, np.array(rows, int), options.by, options.split),
            "speaker": grouping(self.speakers),  # in the order in which they are tested
        }
        self._kept: dict[str, Any] = {}
        self._sound = self.needs_sound(options, corpus)
        if unplaced := len(said) - len(self.items):
            self.notes.append(
                f"{unplaced:,} of {len(said):,} held-out keywords have no known span (`word_start` "
                "and `word_end`), so their peaks are not scored."
            )
        if self._sound and not corpus.synthetic:
            self.notes.append(
                "This report and the folder's run files hold parts of the recordings, and their "
                "text if it is known. Share them only with those who may hear the recordings."
            )

    def _spans(self, row: int, keyword: str) -> np.ndarray:
        """Starts and ends, in seconds of the clip."""
        clip = self.situation.corpus.clips[row]
        spans = [(x.start, x.end) for x in clip.spans if x.keyword == keyword]
        return np.reshape(spans, (-1, 2)) - (clip.start or 0)

    def depends_on(self) -> Any:
        spans = [(item, x.tolist()) for item, x in self.items.items()]
        return (
            spans,
            self._sound,
            list(map(self._text, self.rows)),
            [self.situation.corpus.clips[row].start for row in self.rows],
        )

    def look(self, memory: Any, moment: Moment) -> Iterator[Measure]:
        situation, place = self.situation, {word: i for i, word in enumerate(self.keywords)}
        pictured = moment.final and situation.pictured
        owners = np.zeros(0, int)
        if pictured and isinstance(memory, Columns):
            owners = keyword_of_columns(concept_shares(memory, situation, moment))
        columns = np.array(sorted(np.flatnonzero(owners >= 0), key=owners.__getitem__), int)
        examples = self._examples() if pictured else []
        located, chance, peaks, heights, times = [], [], [], [], []
        encoding = situation.dataset.encodings[None]
        for row in self.rows if pictured else dict.fromkeys(row for row, _ in self.items):
            found = course(memory, encoding, row, situation.referents, self.options.window, columns)
            for word in situation.corpus.keywords[row]:
                if (spans := self.items.get((row, word))) is not None:
                    inside = ((spans[:, :1] <= found.times) & (found.times < spans[:, 1:])).sum(
                        0
                    ) > 0
                    located.append(share_inside(found.keywords[place[word]], inside))
                    chance.append(inside.mean())
                    peaks.append(found.times[found.keywords[place[word]].argmax()])
            if pictured:
                lines = np.concatenate([found.keywords, found.columns])
                heights.append(np.where(np.ptp(lines, axis=1) > 0, lines.max(axis=1), -np.inf))
                times.append(found.times[lines.argmax(axis=1)])
            if row in examples:
                self._keep_example(examples.index(row), row, found)
        if pictured:
            self._keep_stretches(np.array(heights), np.array(times), columns, owners)
        if self.items:
            self._kept["peaks"] = np.array(peaks)
            yield from self.record({"located": np.array(located)})
            yield from means("chance", np.array(chance), self.groups)

    def _examples(self) -> list[int]:
        """Drawn at random, whatever the learner makes of them, with other keywords if possible."""
        rows = rng_for(self.situation.seed, "examples").permutation(self.rows).tolist()
        distinct = {self.situation.corpus.keywords[row]: row for row in rows}
        return list(dict.fromkeys([*distinct.values(), *rows]))[: self.options.examples]

    def _keep_example(self, number: int, row: int, found: Course) -> None:
        corpus = self.situation.corpus
        spans = [(word, *x) for word in corpus.keywords[row] for x in self._spans(row, word)]
        kept = {
            "item": self.ids[row],
            "said": corpus.keywords[row],
            "times": found.times,
            "activations": found.keywords.astype(np.float32),
            "span_keywords": np.array([x[0] for x in spans], str),
            "spans": np.reshape([x[1:] for x in spans], (-1, 2)),
        }
        if self._sound:
            kept["text"] = self._text(row)
            first, wave = self._cut(row, found.times[0], found.times[-1] + SHIFT / RATE)
            # Without the usual pre-emphasis, the higher formants cannot be seen.
            emphasised = np.pad(wave[1:] - 0.97 * wave[:-1], (1, 2 * SHIFT))
            levels = 10 * np.log10(power(emphasised)[:, : len(wave) // SHIFT + 1] + 1e-12)
            kept["spectrogram"] = (levels - levels.max() + _RANGE).clip(0).astype(np.uint8)
            kept["sound"], kept["sound_span"] = _pcm(wave), [first, first + len(wave) / RATE]
        self._kept |= {f"example{number}/{name}": x for name, x in kept.items()}

    def _keep_stretches(
        self, heights: np.ndarray, times: np.ndarray, columns: np.ndarray, owners: np.ndarray
    ) -> None:
        """The highest peaks over all the utterances, whether or not they hold the keyword."""
        corpus, count = self.situation.corpus, len(self.keywords)
        lines = [(i, word, 0) for i, word in enumerate(self.keywords)][:_MOST_PLAYED]
        for i, column in enumerate(columns[:_MOST_PLAYED].tolist()):
            lines.append((count + i, self.keywords[owners[column]], column + 1))
        stretches: list[tuple] = []
        for line, word, column in lines:
            best = np.argsort(-heights[:, line], kind="stable")[:_BEST]
            for i in best[np.isfinite(heights[best, line])]:
                row, middle = self.rows[i], times[i, line]
                clip = corpus.clips[row]
                edges = np.clip(middle + np.array([-0.5, 0.5]) * _PLAYED, 0, clip.seconds)
                if self._sound:
                    self._kept[f"sound{len(stretches)}"] = _pcm(self._cut(row, *edges)[1])
                said, edges = "|".join(corpus.keywords[row]), edges + (clip.start or 0)
                stretches.append((word, column, self.ids[row], said, self._text(row), *edges))
        for i, name in enumerate(("keyword", "column", "item", "said", "text", "start", "end")):
            self._kept[f"stretches/{name}"] = [stretch[i] for stretch in stretches]
        self._kept |= {"keywords": self.keywords, "rate": RATE}

    def _text(self, row: int) -> str:
        """What is said may be kept only where its sound may."""
        table = self.situation.corpus.table
        return str(table["text"].iloc[row]) if self._sound and "text" in table else ""

    def _cut(self, row: int, start: float, end: float) -> tuple[float, np.ndarray]:
        first = max(round(start * RATE), 0)
        return first / RATE, self.situation.dataset.samples(row)[first : round(end * RATE)]

    def arrays(self) -> Mapping[str, Any]:
        return self._kept

    def item_arrays(self) -> Mapping[str, np.ndarray]:
        return super().item_arrays() if self.items else {}

    def working_bytes(self, load: Load) -> int:
        longest = int(self.situation.corpus.tokens[self.rows].max())
        played = 2 * _MOST_PLAYED * _BEST * int(2 * RATE * _PLAYED)
        return 60 * len(self.keywords) * (longest + len(self.rows)) + 3000 * longest + played


def _pcm(wave: np.ndarray) -> np.ndarray:
    return np.rint(30_000 * wave).astype(np.int16)

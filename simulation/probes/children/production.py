"""Which of the words that she has heard will the child say next?"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Annotated, Any, Literal

import numpy as np
import pandas as pd
from pydantic import Field, field_validator

from firstwords.agents.memory import Load, Memory, WordVectors
from firstwords.encoders.basics.describing import Detail, Label, Study
from firstwords.encoders.basics.errors import InputError, listing
from firstwords.encoders.basics.settings import Several
from firstwords.encoders.basics.wording import prose
from firstwords.encoders.corpora.selection import children
from firstwords.encoders.corpora.tags import PARTS_OF_SPEECH, coarse, lemma
from firstwords.encoders.corpora.transcribed.roles import is_target
from firstwords.encoders.corpus import Corpus
from firstwords.simulation.probes.children import forecast
from firstwords.simulation.probes.children.forecast import FEWEST, Question, Scores
from firstwords.simulation.probes.clock import ages_heard, require_ages
from firstwords.simulation.probes.meanings.categories import require_text
from firstwords.simulation.probes.meanings.knowledge import (
    KNOWLEDGE,
    KNOWN,
    Yardstick,
    evidence,
    random_vectors,
    working_bytes,
)
from firstwords.simulation.probes.meanings.usage import Usage
from firstwords.simulation.probes.probe import Measure, Moment, Probe, ProbeOptions, Situation
from firstwords.simulation.probes.recognition.acquisition import settled_at
from firstwords.simulation.results.displays import Bespoke, GainQuestion
from firstwords.simulation.results.quantity import Quantity, checkpoint_text

_BASELINES = ("auc_surface", "auc_frequency")


class Production(Probe):
    """At each age, predicts which heard words the child will first say in the months ahead.

    Weights come from her earlier ages. At the end, each AUC and gain is the mean over the ages.

    An age has an AUC if 5 or more words are said next, 5 or more are not, and an earlier age has
    given weights. With `imitation`, the child's own turns are not counted, and nor are those of
    speakers whom the learner does not hear.

    Its arrays `words`, `child_age` and `learner_age` say when each word was first said and known,
    with `inf` for never. `next/age`, `next/words`, `next/score` and `next/said` have each
    prediction.
    """

    about = (
        "It took, at each age, the words that the child had heard and not yet said, and predicted "
        "which the child would say in the months ahead."
    )
    details = (
        Detail(
            "A logistic regression on surface cues (frequency, dispersion over transcripts, "
            "recency, use alone and at the end of an utterance, utterance length, word length and "
            "part of speech) was compared with one that also had the learner's knowledge score, "
            "and with a control that had random vectors in the learner's place. Weights came from "
            "earlier ages only."
        ),
        Detail(
            "The measure was the area under the ROC curve, averaged over ages. The 95% interval "
            "of the gain over surface cues used the variance of {@delong1988:t}, with words as "
            "clusters {@obuchowski1997}; its upper bound was the higher of those with the real "
            "weights and with weights fitted in hindsight."
        ),
        Detail(KNOWLEDGE),
    )

    tuned = "include a measure of knowledge that was chosen among 16 on the Lara corpus"
    needs = (WordVectors,)
    needs_history = True
    usual_months, usual_looks = 2, prose("by age")
    measures = {
        # No headline: it is mostly that of the surface cues, and beside chance it reads as a yes.
        "auc": Quantity("AUC for the child's next words", 0, 1, 0.5, _BASELINES),
        "auc_surface": Quantity("AUC of surface cues", 0, 1, 0.5),
        "auc_frequency": Quantity("Frequency alone", 0, 1, 0.5),
        "auc_random": Quantity("Surface cues with random vectors", 0, 1, 0.5),
        "gain": Quantity(
            "Gain in AUC over surface cues",
            -1,
            1,
            baselines=("random_gain", "auc_surface"),
            headline="all",
            interval=("gain_low", "gain_high"),
        ),
        "random_gain": Quantity(
            "Gain of random vectors", -1, 1, interval=("random_gain_low", "random_gain_high")
        ),
        **{
            f"{gain}_{end}": Quantity(f"{bound} bound of {gain}")
            for gain in ("gain", "random_gain")
            for end, bound in (("low", "Lower"), ("high", "Upper"))
        },
    }
    title = "The child's next words"
    shows = (
        GainQuestion(
            "gain",
            baseline="simple cues such as frequency",
            target="the child's next words",
            pooled_target="the children's next words",
            statistic="AUC",
        ),
        Bespoke("production"),
        Bespoke("child_vocabulary"),
    )
    measures = {name: replace(x, sums_up=True) for name, x in measures.items()} | {
        "words_asked": Quantity("Words heard and not yet said", 0),
        "words_said_next": Quantity("Words said next", 0),
        "child_vocabulary": Quantity("Words that the child has said", 0, unit="words"),
        "learner_vocabulary": Quantity("Words that the learner knows", 0, unit="words"),
        "heard_vocabulary": Quantity("Words heard", 0, unit="words"),
    }

    class Options(ProbeOptions):
        unit: Literal["months"] = "months"
        """`every` and `at` are the child's ages. By default it looks every 2 months."""
        ahead: Annotated[float | None, Field(gt=0), Label("the time ahead", unit="months")] = None
        """How many months ahead a word counts as said next. By default `every`, or else 2."""
        imitation: Annotated[
            int,
            Field(ge=0),
            Label(
                "the span in which a use was an imitation, and did not count",
                unit="last utterances heard",
                optional=True,
            ),
        ] = 0
        """A use does not count as saying the word if it was in the last so many utterances of
        the input. 1 leaves out immediate imitations."""
        parts_of_speech: Annotated[
            Several[str],
            Label("the parts of speech asked about", when=lambda study: study.has_lemmas),
        ] = Field(default=["n", "v", "adj"], min_length=1)
        """The words to ask about. In a corpus with no tags, it is all words."""
        criterion: Annotated[
            float,
            Field(gt=0, le=1),
            Label("the knowledge score at which a word was in the learner's vocabulary"),
        ] = KNOWN
        """The knowledge at which a word counts in the learner's vocabulary."""

        @field_validator("parts_of_speech")
        @classmethod
        def _known_tags(cls, tags: list[str]) -> list[str]:
            if unknown := [tag for tag in tags if coarse(tag) not in PARTS_OF_SPEECH]:
                raise ValueError(f"'{unknown[0]}' is none of: {listing(PARTS_OF_SPEECH, 20)}")
            return list(dict.fromkeys(str(coarse(tag)) for tag in tags))

    @classmethod
    def prepare(cls, options: Any, corpus: Corpus) -> None:
        require_text(corpus)
        if corpus.child_speech is None:
            raise InputError(
                f"it predicts what the child says, but {corpus.source} has no child speech: no "
                "words by a speaker with the role Target_Child."
            )
        require_ages(corpus)
        if len(names := children(corpus)) > 1:
            raise InputError(
                f"it follows one child, but the input of {listing(names)} is pooled. Set "
                "corpus.child to one child's name, or to each."
            )
        speakers = corpus.table.reindex(columns=["role", "speaker"]).drop_duplicates().astype(str)
        if any(is_target(*speaker) for speaker in speakers.to_numpy()):
            raise InputError(
                "it predicts what the child says, so the learner must not hear that. Leave the "
                "child out of corpus.roles."
            )
        if not corpus.tagged:
            options.refuse("parts_of_speech", f"{corpus.source} has no tags")

    def __init__(self, options: Any, situation: Situation) -> None:
        super().__init__(options, situation)
        self.ahead: float = options.ahead or options.every or self.usual_months
        self._questions: list[Question] = []
        self._scores: dict[float, Scores] = {}
        self._knowledge: list[pd.Series] = []
        self._counts = pd.Series()
        self._check_ages()

    def usual_interval(self, total: int) -> int:
        return self.usual_months

    def objection(self, memory: Any) -> str | None:
        if memory.reads_ahead:
            return "sees later input before it learns (as with `stop: top`)"
        return super().objection(memory)

    def bytes_needed(self, memory: Memory, load: Load) -> int:
        return working_bytes(load.words) + 60 * load.entries + 600 * load.words * len(self.moments)

    def _is_asked(self, word: str) -> bool:
        tagged = self.situation.corpus.tagged
        return not tagged or word.partition("|")[0] in self.options.parts_of_speech

    @cached_property
    def _first_said(self) -> pd.Series:
        """The age at which the child is first recorded to say each word."""
        speech = self.situation.corpus.child_speech
        assert speech is not None
        first = speech[speech["delay"] > self.options.imitation].groupby("word")["age"].min()
        return first[np.array([self._is_asked(word) for word in first.index], bool)].dropna()

    def _said_at(self, words: list[str]) -> np.ndarray:
        return self._first_said.reindex(words, fill_value=np.inf).to_numpy(float)

    def _horizon(self, age: float) -> float:
        return round(age + self.ahead, 9)

    def _check_ages(self) -> None:
        """Refuse, before any learning, ages at none of which a prediction could be scored."""
        corpus, stream = self.situation.corpus, self.situation.stream
        heard = corpus.symbols.take(stream.rows)
        ids, places = np.unique(heard.ids, return_index=True)
        asked = np.array([self._is_asked(heard.vocabulary[i]) for i in ids], bool)
        said = self._said_at([heard.vocabulary[i] for i in ids[asked]])
        usable: list[float] = []
        sparse: list[float] = []
        for moment in self.moments[:-1]:
            unsaid = said[(places[asked] < moment.tokens) & (said > moment.checkpoint)]
            soon = np.count_nonzero(unsaid <= self._horizon(moment.checkpoint))
            (usable if min(soon, len(unsaid) - soon) >= FEWEST else sparse).append(
                moment.checkpoint
            )
        if not usable or self._horizon(usable[0]) > usable[-1]:
            ages = ages_heard(stream)
            raise InputError(
                f"{corpus.source} has too few ages to predict from: it runs from {ages[0]:.1f} to "
                f"{ages[-1]:.1f} months. It takes one age to fit weights and a later one to test "
                f"them, each with {FEWEST} or more heard words that are first said in the "
                f"next {self.ahead:g} months, and {FEWEST} that are not. Change `every`, or "
                "choose other children with corpus.where.child."
            )
        if sparse:
            self.notes.append(
                f"{corpus.source} has too few new words for an AUC at "
                f"{listing(map(checkpoint_text, sparse))} months."
            )

    def look(self, memory: Any, moment: Moment) -> Iterator[Measure]:
        usage = Usage(self.situation.corpus, self.situation.stream.rows[: moment.utterances])
        words, age = list(filter(self._is_asked, usage.words)), moment.checkpoint
        yardstick = Yardstick(usage)
        knowledge = pd.Series(yardstick.knowledge(memory.word_vectors, words), words)
        self._knowledge.append(knowledge)
        self._counts = pd.Series(usage.counts[usage.places(words)], words)
        yield Measure("child_vocabulary", (self._first_said <= age).sum())
        yield Measure("learner_vocabulary", (knowledge >= self.options.criterion).sum())
        yield Measure("heard_vocabulary", len(words))

        if moment.final:
            asked = self._questions
        elif unsaid := [x for x, at in zip(words, self._said_at(words), strict=True) if at > age]:
            asked = [self._ask(age, unsaid, yardstick, knowledge)]
            yield Measure("words_asked", len(unsaid))
            yield Measure("words_said_next", asked[0].said.sum())
        else:
            return
        answers = [
            (x, self._scores[x.age]) for x in asked if x.answerable and x.age in self._scores
        ]
        if answers:
            yield from (Measure(*figure) for figure in forecast.scored(answers).items())

    def _ask(
        self, age: float, words: list[str], yardstick: Yardstick, knowledge: pd.Series
    ) -> Question:
        usage = yardstick.usage
        # Knowledge is shrunk by `evidence`, so the baseline has that shape of frequency too.
        counted = [*usage.surface_cues().values(), evidence(usage.counts)]
        shown = [
            [len(lemma(word)), *(word.startswith(f"{x}|") for x in self.options.parts_of_speech)]
            for word in words
        ]
        question = Question(
            age,
            np.array(words),
            np.column_stack([np.column_stack(counted)[usage.places(words)], shown]),
            knowledge[words].to_numpy(),
            yardstick.knowledge(random_vectors(self.situation.seed), words),
            self._said_at(words) <= self._horizon(age),
        )
        # Only what the child has said by now may set the weights.
        if known := [x for x in self._questions if x.answerable and self._horizon(x.age) <= age]:
            self._scores[age] = forecast.predict(question, forecast.weights(known))
        self._questions.append(question)
        return question

    def arrays(self) -> Mapping[str, Any]:
        arrays = {f"next/{name}": x for name, x in forecast.stacked(self._questions).items()}
        for name, way in (("score", "auc"), ("surface_score", "auc_surface")):
            arrays[f"next/{name}"] = np.concatenate(
                [
                    self._scores[x.age][way] if x.age in self._scores else x.knowledge * np.nan
                    for x in self._questions
                ]
            )
        words, ages = self._counts.index.tolist(), np.array([x.checkpoint for x in self.moments])
        course = np.array([x.reindex(words, fill_value=0) for x in self._knowledge])
        return arrays | {
            "checkpoints": ages,
            "words": words,
            "times_heard": self._counts.to_numpy(),
            "child_age": self._said_at(words),
            "learner_age": settled_at(course >= self.options.criterion, ages),
        }

    @classmethod
    def as_run(cls, study: Study) -> dict[str, Any]:
        return {"ahead": study.ahead or study.every or cls.usual_months}

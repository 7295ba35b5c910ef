"""What was run at one point of a sweep, as the record has it."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any

from firstwords.encoders.basics.describing import Circumstances
from firstwords.encoders.basics.notes import Note, from_stored
from firstwords.simulation.folders.record import Design, Options, RunFacts
from firstwords.simulation.folders.results import Results
from firstwords.simulation.scenario.components import built_in


class AtPoint:
    def __init__(self, results: Results, number: int, runs: list[RunFacts]) -> None:
        record = results.record
        self.results = results
        self.record = record
        self.runs = runs
        point = record.points[number]
        self.design = Design.model_construct(**from_stored(dict(point.scenario)))
        self.own_rules = from_stored(point.own_rules)
        self.hear_frames = point.hears_frames
        # Several, if replicates drew their own.
        self.corpora = [record.corpora[key] for key in dict.fromkeys(run.corpus for run in runs)]
        self.census = self.corpora[0]
        self.notes = [
            each.note for each in record.notes if each.points is None or number in each.points
        ]

    @classmethod
    def each_of(cls, results: Results) -> Iterator["AtPoint"]:
        for number, runs in enumerate(results.record.runs_by_point()):
            yield cls(results, number, runs)

    def noted(self, *kinds: str, **values: Any) -> list[Note]:
        """The notes of these kinds, or of any, that have these values or do not say."""
        return [
            note
            for note in self.notes
            if (note.what in kinds or not kinds)
            and all(note.values.get(name, value) == value for name, value in values.items())
        ]

    @property
    def hear_codes(self) -> list[str]:
        return [name for name in self.design.learners if name not in self.hear_frames]

    @property
    def count_pairs(self) -> list[str]:
        """Our learners that do. What a user's own reads of an utterance is unknown."""
        counting = (True, "in view") if self.census.keywords else (True,)
        names = []
        for name in self.hear_codes:
            kind = built_in("learners", self.design.learners[name]["kind"])
            if kind and kind.counts_pairs in counting:
                names.append(name)
        return names

    def circumstances(self, **particular: Any) -> Circumstances:
        return replace(self._circumstances, **particular)

    @cached_property
    def _circumstances(self) -> Circumstances:
        census = self.census
        corpus = self.design.corpus
        orders = {schedule["order"] for schedule in self.design.schedules.values()}
        return Circumstances(
            medium=census.medium,
            synthetic=census.synthetic,
            corpus_columns=census.columns,
            has_keywords=bool(census.keywords),
            has_lemmas=census.token_kind == "lemmas",
            has_phonemes=bool(census.phonemes),
            has_transcripts=census.medium == "text" and bool(census.transcripts),
            joined=corpus["kind"] == "joined",
            has_word_lists=any(
                getattr(built_in("corpus", each["kind"]), "has_word_lists", False)
                for each in [corpus, *sources_of(corpus).values()]
            ),
            has_meanings="mask" in corpus and bool(corpus.get("meanings")),
            has_held_out=any(each.parts["test"] or each.parts["dev"] for each in self.corpora),
            has_onsets=not orders.isdisjoint({"blocked", "developmental"}),
            codes_heard=bool(self.hear_codes),
            pairs_counted=bool(self.count_pairs),
            notes=self.notes,
        )


def sources_of(corpus: Options) -> dict[str, Options]:
    return corpus["sources"] if corpus["kind"] == "joined" else {}

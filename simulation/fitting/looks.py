"""A fit of simulated infants' gaze to children's looks: its scenario, searches and tables."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from itertools import chain
from typing import Annotated, Any

import numpy as np
import pandas as pd
from pydantic import Field

from firstwords.agents.infants.gaze import Gaze
from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.basics.names import digest
from firstwords.encoders.basics.notes import Note, note, span
from firstwords.encoders.basics.release import versions
from firstwords.encoders.basics.settings import Settings
from firstwords.encoders.basics.wording import prose
from firstwords.encoders.corpora.looks import SIMULATED, Looks
from firstwords.simulation.fitting.gaze import Cohort, Expected, GazeCandidate, Summary
from firstwords.simulation.fitting.scenario import divided, parameters_of
from firstwords.simulation.fitting.search import Search
from firstwords.simulation.fitting.sessions import (
    FEWEST_SESSIONS,
    QUARTERS,
    WEIGHTS,
    Session,
    bands_of,
    of_attention,
    of_gaze,
    sessions_of,
    studies_of,
)
from firstwords.simulation.fitting.tables import Found, values_table
from firstwords.simulation.folders.losses import SQUARED_ERROR
from firstwords.simulation.folders.record import GAZE, FitRecord, noted
from firstwords.simulation.scenario.components import Component
from firstwords.simulation.scenario.document import Document
from firstwords.simulation.scenario.point import corpus_of
from firstwords.simulation.scenario.portable import Portable
from firstwords.simulation.scenario.validation import validate


class LooksSpec(Settings):
    """The top-level keys of a scenario that fits simulated infants to children's looks."""

    description: str = ""
    """A sentence for the top of the report."""
    seed: Annotated[int, Field(ge=0)] = 1
    """The survey of starting points follows from it."""
    corpus: dict[str, Any] = {"kind": "looks"}
    """A table of looks, by its `path`."""
    gaze: dict[str, Any]
    """The gaze's options that are `free`, and any fixed values. The rest keep their defaults."""
    folds: Annotated[int, Field(ge=2, le=100)] = 5
    """Studies are dealt into this many folds or, if there are fewer, each study's sessions are."""
    starts: Annotated[int, Field(ge=1, le=100)] = 2
    """From how many of the best settings of a first survey the search goes on."""


@dataclass(frozen=True)
class LooksPlan:
    name: str
    document: Document
    spec: LooksSpec
    corpus: Component
    candidate: GazeCandidate
    source: str
    synthetic: bool
    left_out: dict[str, int]
    notes: list[Note]
    observations: list[Summary]
    folds: dict[str, int]  # of each condition, from 1
    searches: dict[str, Search]

    def among(self, numbers: list[int]) -> list[Summary]:
        return [self.observations[number] for number in numbers]

    def record(self, study: Portable) -> FitRecord:
        free = {each.label: (each.low, each.high) for each in self.candidate.parameters}
        design = self.spec.model_dump(mode="json", exclude={"gaze"}, fallback=str) | {
            "corpus": self.corpus.described(),
            "learners": {GAZE: {"kind": GAZE, **Gaze(**self.candidate.fixed).model_dump()}},
            "free": {GAZE: free},
        }
        return FitRecord(
            format=FitRecord.FORMAT,
            name=self.name,
            synthetic=self.synthetic,
            loss="sse",
            unit="condition",
            left_out=self.left_out,
            noise_floor=None,
            stochastic=[],
            versions=versions(),
            digest=_fingerprint(self.observations),
            searches=list(self.searches),
            notes=[each.for_sharing(study.shortened) for each in noted([self.notes])],
            **study.shortened({"source": self.source, "scenario": design}),
        )

    def tables(self, found: Found) -> dict[str, pd.DataFrame]:
        rows = pd.DataFrame(map(self._row, self.observations))
        weights = np.sqrt(rows["weight"])
        main, *folds = found
        held_out = np.full(len(rows), np.nan)
        for search in folds:
            held_out[search.predicted] = np.array(found[search]["predicted"], float)
        fitted = np.array(found[main]["predicted"], float) / weights
        of_defaults = Expected(self.observations)({}, {}) / weights
        models = [
            rows.assign(learner=GAZE, predicted=fitted, cv_predicted=held_out / weights),
            rows.assign(learner="defaults", predicted=of_defaults, cv_predicted=of_defaults),
        ]
        predictions = pd.concat(models, ignore_index=True)
        return {
            "predictions": predictions[["learner", *rows, "predicted", "cv_predicted"]],
            "parameters": values_table(found).drop(columns="participant"),
        }

    def _row(self, summary: Summary) -> dict[str, Any]:
        cohort = summary.cohort
        quarter = QUARTERS.get(summary.name)
        return {
            "condition": cohort.condition,
            "fold": self.folds[cohort.condition],
            "months": round(cohort.ages.mean(), 1),
            "participants": len(cohort.ages),
            "summary": summary.name,
            "curve": quarter.curve if quarter else "",
            "time": (quarter.start + quarter.end) / 2 if quarter else np.nan,
            "weight": WEIGHTS[summary.name] ** 2,
            "human": summary.value,
        }

    def fitted(self, found: Found, study: Portable) -> dict[str, Any]:
        """What a `looking` probe takes with `fitted`."""
        gaze, _ = self.candidate.at(next(iter(found.values()))["places"])
        source = study.shortened(self.source)
        return {
            "description": prose(f"The gaze of simulated infants, as fitted to {source}."),
            "probes": [{"kind": "looking", "gaze": gaze, "fitted_to": source}],
        }


def plan_looks(name: str, document: Document) -> LooksPlan:
    spec = validate(LooksSpec, document.tree, document)
    corpus = _corpus(spec, document)
    fixed, bounds = divided(spec.gaze, document, (GAZE,))
    if not bounds:
        raise InputError(f"{document.place((GAZE,))}: gaze needs `free`, as in {{pull: [0, 3]}}.")
    fixed = validate(Gaze, fixed, document, (GAZE,)).given()
    parameters = parameters_of(Gaze, fixed, bounds, document, (GAZE,))
    candidate = GazeCandidate(GAZE, fixed, tuple(parameters))

    read = corpus.make().looks()
    sessions = sessions_of(read)
    synthetic = any(session.study == SIMULATED for session in sessions)
    source = f"{read.table.path}{' (synthetic)' if synthetic else ''}"
    _refuse_too_few(sessions, spec.folds, source)
    observations = list(_observations(sessions, spec.folds))
    conditions = sorted({summary.cohort.condition for summary in observations})
    if len(conditions) < spec.folds:
        raise InputError(f"{source}: too few sessions have two trials for {spec.folds} folds.")
    folds = {name: place % spec.folds + 1 for place, name in enumerate(conditions)}

    fold_of = np.array([folds[summary.cohort.condition] for summary in observations])
    searches = {}
    model = fixed, [asdict(parameter) for parameter in parameters], spec.seed, spec.starts
    for fold in range(spec.folds + 1):
        used = np.flatnonzero(fold_of != fold).tolist()
        predicted = np.flatnonzero(fold_of == fold).tolist() if fold else used
        key = digest(versions(), model, _fingerprint(observations), used, fold)
        searches[key] = Search(
            candidate, used, predicted, SQUARED_ERROR, spec.seed, 1, spec.starts, fold
        )
    return LooksPlan(
        name,
        document,
        spec,
        corpus,
        candidate,
        source,
        synthetic,
        read.left_out,
        [_account(sessions), *read.notes],
        observations,
        folds,
        searches,
    )


def _corpus(spec: LooksSpec, document: Document) -> Component:
    corpus = corpus_of(spec.corpus, document)
    place = document.place(("corpus",))
    if not issubclass(corpus.cls, Looks):
        raise InputError(
            f"{place}: to fit a gaze takes a table of looks, with the columns administration_id, "
            f"trial_id, age, t_norm and aoi. This corpus is of kind {corpus.kind}."
        )
    for key in ("split", "shuffle_keywords", "save_columns"):
        if key in corpus.values:
            raise InputError(f"{place}: corpus.{key} does not apply to looks. Remove it.")
    return corpus


def _refuse_too_few(sessions: list[Session], folds: int, source: str) -> None:
    usable = sum(len(session.scores) > 1 for session in sessions)
    if not any(len(session.scores) for session in sessions):
        raise InputError(
            f"{source}: no trial survives. In none does a child look at the target or the "
            "distractor for half of the time from 350 to 1,500 ms."
        )
    if usable < max(FEWEST_SESSIONS, folds):
        raise InputError(
            f"{source}: {usable} sessions have two usable trials or more, and a fit needs "
            f"{max(FEWEST_SESSIONS, folds)}."
        )


def _observations(sessions: list[Session], folds: int) -> Iterator[Summary]:
    """With fewer studies than folds, the sessions are dealt out in order of age."""
    studies = studies_of(sessions)
    condition_of = {
        session: session.study if len(studies) >= folds else f"part {place % folds + 1}"
        for place, session in enumerate(chain.from_iterable(studies))
    }
    summed_up = [(band, of_gaze(band)) for band in bands_of(sessions)]
    summed_up += [(study, of_attention(study)) for study in studies]
    for group, summaries in summed_up:
        conditions = np.array([condition_of[session] for session in group])
        for condition, rows in summaries.groupby(conditions):
            own = [group[place] for place in rows.index]
            ages = np.array([session.age for session in own])
            trials = np.array([len(session.looks) for session in own])
            cohort = Cohort(str(condition), ages, trials)
            for name, value in rows.mean().dropna().items():
                yield Summary(cohort, str(name), value)


def _account(sessions: list[Session]) -> Note:
    return note(
        "There were {sessions:#session} at {ages} months, with {trials:#trial}, of which {usable} "
        "were usable. They came from {studies:#study/studies}.",
        "data",
        sessions=len(sessions),
        ages=span(round(float(session.age), 1) for session in sessions),
        trials=sum(len(session.looks) for session in sessions),
        usable=sum(len(session.scores) for session in sessions),
        studies=len({session.study for session in sessions}),
    )


def _fingerprint(observations: list[Summary]) -> str:
    return digest(
        [(each.name, each.value, each.cohort.ages, each.cohort.trials) for each in observations]
    )

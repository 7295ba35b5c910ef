"""Our results beside each published study that the scenario names."""

from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from firstwords.simulation.report.elements import (
    Element,
    Remark,
    Section,
    Topic,
    about,
    under_heading,
)
from firstwords.simulation.report.probe_view import ProbeView
from firstwords.simulation.report.published import claims, figures, patterns
from firstwords.simulation.report.published.likeness import matched
from firstwords.simulation.report.synthetic import stamp_of, with_its_data
from firstwords.simulation.report.view import View
from firstwords.simulation.results.quantity import uncapitalised
from firstwords.simulation.scenario.published import Study

# No program can know how a setting was chosen, so the report never says that none was fitted.
_FITTING = (
    "If any setting (of a learner, the schedule, the encoder or the probe) was chosen to come "
    "nearer these figures, it is fitted, and the likeness is no prediction."
)


@dataclass
class _Replication:
    """What of our results can stand beside a study."""

    study: Study
    matched: dict[str, pd.DataFrame]  # by probe
    judgements: claims.Judgements


def _replications(view: View) -> list[_Replication]:
    if "published" not in view.results.memo:
        studies = map(Study.model_validate, view.record.scenario.published)
        # Any other has only a scorecard.
        found = [_replication(view, study) for study in studies if study.figures or study.claims]
        view.results.memo["published"] = found
    return view.results.memo["published"]


def _replication(view: View, study: Study) -> _Replication:
    by_probe = {}
    if study.figures:
        for options in view.record.scenario.probes:
            rows = matched(study, ProbeView(view, options["name"]))
            if len(rows):
                by_probe[options["name"]] = rows
    return _Replication(study, by_probe, claims.judgements_of(view, study))


def _naming_the_probe(sentences: list[str], replication: _Replication, probe: str) -> list[str]:
    """If several probes stand beside the study, the first sentence says which this is."""
    if not sentences or len(replication.matched) == 1:
        return sentences
    return [f"As the probe '{probe}' scores it, {uncapitalised(sentences[0])}", *sentences[1:]]


def _answer(view: View, replication: _Replication, probe: str) -> list[str]:
    """Of a study's figures, as one probe scores them."""
    study = replication.study
    kind = patterns if study.scale else figures
    sentences = kind.opening(study, replication.matched[probe])
    return with_its_data(_naming_the_probe(sentences, replication, probe), view.record, [probe])


def _topic(study: Study, probe: str) -> Topic:
    return "published", study.title, probe


def openings(view: View) -> list[list[Remark]]:
    """An answer for each study's figures, as each probe scores them, and one for its claims."""
    answers = []
    for replication in _replications(view):
        study = replication.study
        for probe in replication.matched:
            answers.append(about(_topic(study, probe), _answer(view, replication, probe)))
        if replication.judgements:
            sentences = claims.opening(view, study, replication.judgements)
            answers.append(about(claims.topic(study), sentences))
    return answers


def sections(view: View) -> Iterator[Section]:
    for replication in _replications(view):
        study = replication.study
        kind = patterns if study.scale else figures
        parts: list[Element] = []
        paragraphs: list[Remark] = []
        for probe, rows in replication.matched.items():
            picture = kind.picture(study, ProbeView(view, probe), rows)
            picture.note = " ".join(_answer(view, replication, probe))
            picture.topics = [_topic(study, probe)]
            picture.stamp = stamp_of(view.record, [probe])
            parts += [picture, *kind.tables(study, ProbeView(view, probe), rows)]
            for paragraph in kind.conclusions(study, rows):
                named = _naming_the_probe([paragraph], replication, probe)
                paragraphs += about(
                    _topic(study, probe), with_its_data(named, view.record, [probe])
                )
        if replication.judgements:
            parts += claims.parts(view, study, replication.judgements)
            conclusions = claims.conclusions(study, replication.judgements)
            paragraphs += about(claims.topic(study), conclusions)
        if parts:
            parts.append(Remark(study.note, small_print=_FITTING))
        else:
            parts.append(Remark("No run repeats this study's conditions, so none is compared."))
        title = f"Beside {study.title}"
        yield Section(title, parts, answers=under_heading(title, paragraphs))

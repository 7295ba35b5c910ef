"""A scorecard: a study's learners beside the effects that people show.

An effect whose probe has `months` gets a size. For any other, there is only its direction.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import pandas as pd

from firstwords.simulation.folders.results import RunRow
from firstwords.simulation.report.elements import (
    Element,
    Grid,
    Remark,
    Section,
    Topic,
    about,
    under_heading,
)
from firstwords.simulation.report.published.likeness import conditions_with
from firstwords.simulation.report.scorecard_signs import Signs
from firstwords.simulation.report.scorecard_sizes import Sizes
from firstwords.simulation.report.synthetic import stamp_of, with_its_data
from firstwords.simulation.report.view import View
from firstwords.simulation.scenario.published import Effect, Study
from firstwords.simulation.summaries import effect_sizes, scorecard


@dataclass
class _Card:
    study: Study
    parts: list[Sizes | Signs]  # those that have any effect
    untested: dict[str, str]  # why, for each effect that has none

    @property
    def effects(self) -> set[str]:
        return {effect for part in self.parts for effect in part.rows["effect"]}

    @property
    def probes(self) -> list[str]:
        return [effect.probe for effect in self.study.effects if effect.effect in self.effects]


def _cards(view: View) -> list[_Card]:
    if "scorecards" not in view.results.memo:
        studies = map(Study.model_validate, view.record.scenario.published)
        view.results.memo["scorecards"] = [_card(view, study) for study in studies if study.effects]
    return view.results.memo["scorecards"]


def _card(view: View, study: Study) -> _Card:
    probes = {options["name"] for options in view.record.scenario.probes}
    effects = [effect for effect in study.effects if effect.probe in probes]
    suited = {}
    for effect in effects:
        suited[effect.effect] = conditions_with(view, study.when | effect.when, effect.probe)
    runs = view.runs.set_index("key")[["condition", "colour"]].to_dict("index")

    def suits(effect: Effect, run: RunRow) -> bool:
        return runs[run["key"]]["condition"] in suited[effect.effect]

    sized = list(filter(partial(effect_sizes.has_sizes, view.results), effects))
    others = [effect for effect in effects if effect not in sized]
    sizes, unsized = effect_sizes.sizes(view.results, sized, suits)
    marks, unmarked = scorecard.marks(view.results, others, suits)
    parts: list[Sizes | Signs] = []
    if sizes:
        parts.append(Sizes.of(study, sizes, runs))
    if marks:
        parts.append(Signs.of(study, marks, runs))
    return _Card(study, parts, unsized | unmarked)


def _topic(card: _Card, part: Sizes | Signs) -> Topic:
    return "scorecard", card.study.title, type(part).__name__


def openings(view: View) -> Iterator[list[Remark]]:
    for card in _cards(view):
        if card.parts:
            first = card.parts[0]
            sentences = with_its_data([first.answer()], view.record, card.probes)
            yield about(_topic(card, first), sentences)


def sections(view: View) -> list[Section]:
    return [_section(view, card) for card in _cards(view)]


def _section(view: View, card: _Card) -> Section:
    study = card.study
    title = f"Scorecard beside {study.title}"
    absent = list(_why_absent(view, card))
    if not card.parts:
        return Section(title, [Remark(why) for why in absent])
    pictures = []
    conclusions = []
    for part in card.parts:
        main, *others = part.pictures(view.colours)
        main.note = part.answer()
        main.topics = [_topic(card, part)]
        pictures += [main, *others]
        for sentences in part.conclusions():
            paragraph = " ".join(with_its_data(sentences, view.record, card.probes))
            conclusions.append(Remark(paragraph, topic=_topic(card, part)))
    if len(card.parts) > 1:
        pictures[-1].name += "-signs"
    links = [(effect.effect, effect.link) for effect in study.effects]
    parts: list[Element] = [
        *pictures,
        Grid(
            "What stands for each effect in a learner.",
            pd.DataFrame(links, columns=["effect", "link"]),
        ),
        Remark(study.note),
    ]
    caveats = map(Remark, [*_doubts(study), *absent])
    paragraphs = under_heading(title, [*conclusions, *caveats])
    tables = [part.table() for part in card.parts]
    stamp = stamp_of(view.record, card.probes)
    return Section(title, parts, [*paragraphs, *tables], stamp=stamp)


def _doubts(study: Study) -> Iterator[str]:
    doubtful = []
    for effect in study.effects:
        if effect.overall and effect.overall.low <= 0 <= effect.overall.high:
            doubtful.append(effect.effect)
    if doubtful:
        yield (
            f"For {study.who}, the 95% interval of the pooled g includes 0 for: "
            f"{'; '.join(doubtful)}."
        )


def _why_absent(view: View, card: _Card) -> Iterator[str]:
    probes = {options["name"] for options in view.record.scenario.probes}
    accounted_for = {*card.effects, *card.untested}
    unasked = []
    unlike = []
    for effect in card.study.effects:
        if effect.effect in accounted_for:
            continue
        if effect.probe in probes:
            unlike.append(effect.effect)
        else:
            unasked.append(f"{effect.effect} ({effect.probe})")
    if unasked:
        yield f"The scenario has no probe of the name given for: {'; '.join(unasked)}."
    if unlike:
        yield f"No run repeats the conditions of: {'; '.join(unlike)}."
    for name, why in card.untested.items():
        yield f"{name} was not tested. {why}"

"""Every option of ours has a label, and changes what is said where it applies."""

from itertools import combinations
from typing import Literal, get_args, get_origin

import pytest

from firstwords.encoders.basics.describing import Circumstances, label_of, parts_of
from firstwords.encoders.basics.notes import Range
from firstwords.encoders.corpora.split import Split
from firstwords.encoders.speech import front_ends
from firstwords.encoders.speech.hac import FitOn
from firstwords.encoders.visual import VisualOptions
from firstwords.simulation.methods.accounts import Account, defaults_of
from firstwords.simulation.scenario.components import FAMILIES, built_in
from firstwords.simulation.schedules.schedule import Role, Schedule, Spacing, Stage

KINDS = {kind: built_in(family, kind) for family, (kinds, _) in FAMILIES.items() for kind in kinds}
ALL_TRUE = {"codes_heard": True, "pairs_counted": True, "weighs_cues": True, "has_onsets": True}
WORLDS = [
    Circumstances("text", has_lemmas=True, corpus_columns=["role"], **ALL_TRUE),
    Circumstances("text", has_keywords=False, has_meanings=True),
    Circumstances("audio", corpus_columns=["text"], **ALL_TRUE),
]
# What an option needs of the others, to have an effect.
NEEDS = {
    "noise": {"snr": 0},
    "mask": {"keywords": ["cup"]},
    "fit_on": {"codebooks_from": "corpus"},
    "top": {"stop": "top"},
    "exponent": {"rule": "proportional"},
}
OF_INFANTS = "trials least_trials least_looking dropout prefers habituation seconds gaze"
NEEDS |= {name: {"months": [18]} for name in OF_INFANTS.split()}


def told(kind, values, world):
    account = Account()
    account.describe(kind, kind.Options, values, world)
    sentences = [sentence.worded(lambda *_: "") for sentence in account.sentences]
    return sentences, {each.heading: str(each) for each in account.settings if not each.usual}


def values_of(option, usual):
    """Several values that an option might have."""
    if isinstance(usual, dict) and "kind" in usual:
        return [{"kind": "mfcc"}, *({"kind": "npy", "step": step} for step in (0.01, 0.02))]
    if isinstance(usual, dict) and "speakers" in usual:
        return [usual, usual | {"speakers": ["a"]}, usual | {"audio": "b"}]
    if isinstance(usual, dict) and usual and all(type(x) is float for x in usual.values()):
        return [usual, *(usual | {name: 0.5} for name in usual)]
    if isinstance(usual, bool):
        return [True, False]
    if isinstance(usual, list | dict):
        return [[2, 3], [2, 4], [2]]
    literals = [part for part in parts_of(option.annotation) if get_origin(part) is Literal]
    return [choice for part in literals for choice in get_args(part)] or [0.25, 3, 4]


@pytest.mark.parametrize(
    "options",
    [
        *(kind.Options for kind in KINDS.values()),
        *(*front_ends.KINDS.values(), FitOn, Split, VisualOptions, Schedule, Stage, Spacing, Role),
    ],
)
def test_each_option_has_a_label_of_its_own(options):
    labels = {name: label_of(options, name) for name in options.model_fields if name != "kind"}
    assert [name for name, label in labels.items() if not (label and " " in label.text)] == []
    assert len({label.text for label in labels.values()}) == len(labels)


@pytest.mark.parametrize("kind", KINDS.values())
def test_each_option_of_each_kind_changes_its_account(kind):
    usual = defaults_of(kind.Options)
    assert all(told(kind, {}, world)[0] for world in WORLDS)
    for name, option in kind.Options.model_fields.items():
        if name in ("split", "pause") and "shuffle_keywords" in usual:
            continue  # test_methods.py has the split, and a note says whether pauses counted
        others = {key: value for key, value in NEEDS.get(name, {}).items() if key in usual}
        accounts = [
            [told(kind, others | {name: value}, world) for world in WORLDS]
            for value in values_of(option, usual[name])
        ]
        assert all(one != other for one, other in combinations(accounts, 2)), name


@pytest.mark.parametrize("kind", KINDS.values())
def test_any_number_may_have_been_drawn(kind):
    usual = defaults_of(kind.Options)
    numbers = [name for name, value in usual.items() if type(value) in (int, float)]
    for name in numbers:
        others = {key: value for key, value in NEEDS.get(name, {}).items() if key in usual}
        cells = [told(kind, others | {name: Range(0, 7)}, world)[1] for world in WORLDS]
        assert any({"0 to 7", "0% to 700%"} & set(own.values()) for own in cells), name

"""Norms of when children say words: each item's age, and its token in a corpus."""

import math
import re
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit

from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.basics.names import fold
from firstwords.encoders.basics.notes import Note, note
from firstwords.encoders.corpora.checklist_items import alternatives, senses
from firstwords.encoders.corpora.languages import language_named, standard_code
from firstwords.encoders.corpora.norm_tables import NormTable, read_norm_table
from firstwords.encoders.corpora.tags import is_function_word
from firstwords.encoders.corpora.wordlists import find_words
from firstwords.encoders.corpus import Corpus

AgeUnit = Literal["auto", "months", "years"]

_LOWEST_MEDIAN = 13  # months; a lower median is more likely in years
# The CDI's categories, and the senses that it puts in brackets, for each part of speech.
_SIGNS = {
    "n": "animals body_parts clothing food_drink furniture_rooms household outside places toys "
    "outside_places vehicles animal beverage food object place noun nouns",
    "v": "action_words action verb verbs",
    "adj": "descriptive_words descriptive_words_(adjectives) description adjective adjectives",
    "aux": "auxiliary",
}
_POS = {sign: pos for pos, signs in _SIGNS.items() for sign in signs.split()}
_CLASSES = {"n": "nouns", "v": "verbs", "adj": "adjectives"}
_FUNCTION_CATEGORIES = (
    "connecting_words helping_verbs locations prepositions pronouns quantifiers question_words "
    "function_words articles classifiers final_particles negation_words"
)
# Wordbank numbers an item that it lists again: `peix2`, `SWING_2`, `cap...645`.
_NUMBERED = re.compile(r"(\D+?)(_|\.\.\.)?\d+")


class AgeNorms(NamedTuple):
    items: pd.DataFrame  # each `item` with its `category` and its `age` in months, or else NaN
    method: list[Note]  # how the ages were had
    remarks: list[Note]  # what of the file had no part in them
    language: str  # as the table calls it, or ""


def read_norms(path: Path, encoding: str = "utf-8", unit: AgeUnit = "auto") -> AgeNorms:
    table = read_norm_table(path, encoding)
    ages = table.rows["age"]
    if unit == "auto" and not table.in_months and ages.median() < _LOWEST_MEDIAN:
        raise InputError(
            f"{path}: the median age is {ages.median():g}, which could be years or months. "
            "Set the probe's age_unit."
        )
    rows = table.rows.assign(age=ages * (12 if unit == "years" else 1))
    rows = rows if "children" in rows else rows.assign(children=1)
    items = rows.groupby(["item", "category", "id"], sort=False)
    if "share" in rows:
        found = items[["age", "children", "share"]].apply(_half_say_it).rename("age")
    else:
        found = items["age"].min()
    with_ages = found.reset_index().drop(columns="id")
    return AgeNorms(with_ages, _method(table, path.stem), table.remarks, table.language)


def _method(table: NormTable, name: str) -> list[Note]:
    wordings = []
    if "share" in table.rows:
        weights = "child" if "children" in table.rows else "age"
        wordings.append(
            "A word's age in {norms:q} was where a logistic curve through the shares of children "
            f"who say it reached one half, with each {weights} counting equally."
        )
    if not table.names_measure:
        wordings.append(
            "The table {norms:q} does not say whether it is of saying or of understanding words, "
            "and was taken to be of saying them."
        )
    return [note(wording, "norms", norms=name) for wording in wordings]


def _half_say_it(shares: pd.DataFrame) -> float:
    """The age at which a logistic curve through the shares reaches one half.

    There is none if the curve does not rise, or if that age is further from the ages assessed
    than they are from each other.
    """
    known = shares.to_numpy(float)
    age, children, share = known[~np.isnan(known).any(axis=1) & (known[:, 1] > 0)].T
    if len(set(age)) < 2 or share.mean() in (0, 1):
        return math.nan
    design = np.column_stack([np.ones(len(age)), age - age.mean()])
    # A trace of each answer keeps the curve finite where it jumps from none to all.
    share, beta = (share * children + 1e-3) / (children + 2e-3), np.zeros(2)
    for _ in range(100):  # Newton's method
        p = expit(design @ beta)
        curvature = design.T * (children * p * (1 - p)) @ design
        step = np.linalg.lstsq(curvature, design.T @ (children * (share - p)))[0]
        beta += step
        if np.abs(step).max() < 1e-9:
            break
    if beta[1] < 1e-9:
        return math.nan
    half, span = age.mean() - beta[0] / beta[1], np.ptp(age)
    return half if max(0, age.min() - span) < half < age.max() + span else math.nan


def language_of(norms: AgeNorms, corpus: Corpus) -> str | None:
    """Which of the corpus's languages the norms are of: "" if it states none, None if it lacks it.

    Related languages share many spellings, so the items decide only where the names cannot.
    """
    if not corpus.languages:
        return ""
    if standard_code(norms.language):
        if named := language_named(norms.language, corpus.languages):
            return named
        if standard_code(next(iter(corpus.languages))):
            return None
    if len(corpus.languages) == 1:
        return next(iter(corpus.languages))

    def items_found(language: str) -> int:
        return int((matched(norms.items, corpus, language)["token"] != "").sum())

    return max(corpus.languages, key=items_found)


def matched(norms: pd.DataFrame, corpus: Corpus, language: str = "") -> pd.DataFrame:
    """The norms with each item's `token` in this language, or "", and its `word_class`."""
    tags = list(map(_part_of_speech, norms["item"], norms["category"]))
    # A corpus of surface words has no use for parts of speech, and keeps its plurals.
    wanted = tags if corpus.tagged else [""] * len(tags)
    forms = list(map(_forms, _unnumbered(list(norms["item"])), wanted))
    sought = {word for item in forms for spellings in item for word in spellings}
    found = find_words(sought, corpus, only=language)
    frequency = dict(zip(corpus.symbols.vocabulary, corpus.symbols.frequencies, strict=True))
    tokens = []
    for item in forms:
        each = (next(filter(None, map(found.get, spellings)), "") for spellings in item)
        tokens.append(max(each, key=lambda token: frequency.get(token, 0), default=""))
    if corpus.tagged:
        classes = [_class(x.partition("|")[0], is_function_word(x)) for x in tokens]
    else:
        closed = [fold(x) in _FUNCTION_CATEGORIES.split() for x in norms["category"]]
        classes = list(map(_class, tags, closed))
    return norms.assign(token=tokens, word_class=classes)


def _part_of_speech(item: str, category: str) -> str:
    signs = (fold(sign) for sign in (*senses(item), category))
    return next((_POS[sign] for sign in signs if sign in _POS), "")


def _unnumbered(items: list[str]) -> list[str]:
    """A number may also be a tone, as in `ma1`, so it goes only where it marks a second listing."""
    # Where most items end in a number, it is part of their spelling.
    matches = [_NUMBERED.fullmatch(item) for item in items]
    if sum(map(bool, matches)) > len(items) / 2:
        return items
    listed = set(items)
    return [
        match[1] if match and (match[2] or match[1] in listed) else item
        for item, match in zip(items, matches, strict=True)
    ]


def _forms(item: str, pos: str) -> list[list[str]]:
    """For each alternative in `soda/pop`, the tokens to try in turn."""
    forms = []
    for spellings in alternatives(item):
        word = spellings[0]
        # The CDI lists some nouns in the plural, and lemmas are singular.
        if pos == "n" and word.endswith("s"):
            spellings = [*spellings, word[:-1], word.removesuffix("es")]
        forms.append([f"{pos}|{each}" if pos and "|" not in each else each for each in spellings])
    return forms


def _class(pos: str, closed: bool) -> str:
    return _CLASSES.get(pos, "function words" if closed and pos != "intj" else "other")

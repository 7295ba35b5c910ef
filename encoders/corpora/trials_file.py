"""A table of cross-situational trials, with all its conditions and participants."""

from pathlib import Path
from string import punctuation

import numpy as np

from firstwords.encoders.basics.errors import InputError, listing, refuse
from firstwords.encoders.basics.frames import place_of
from firstwords.encoders.basics.lists import names_in
from firstwords.encoders.basics.names import fold
from firstwords.encoders.basics.notes import Note, note
from firstwords.encoders.basics.tables import is_missing, read_table
from firstwords.encoders.corpora.manifest import labels_of, only_labels
from firstwords.encoders.corpora.responses import (
    BETWEEN,
    SHARES,
    Results,
    Trial,
    response_columns,
    with_foils_joined,
)
from firstwords.encoders.corpora.social_cues import HEADER, cue_columns
from firstwords.encoders.corpora.words import plain_punctuation
from firstwords.encoders.corpus import CUE, Corpus
from firstwords.encoders.symbols import Symbols

Groups = dict[str, dict[str, np.ndarray]]  # the rows of each condition, and of each participant
_USED = ("words", "foils", *SHARES)


def read_trials(path: Path, encoding: str, results: Results) -> tuple[Corpus, Groups]:
    rows = with_foils_joined(read_table(path, ["words", "keywords"], encoding, "corpus.encoding"))
    if people := rows.columns.get("participant"):
        people[:] = ["" if is_missing(x) else x for x in people]
    words = list(map(_unpunctuated, names_in(rows, "words", f"{BETWEEN} ")))
    ids = [f"trial {i + 1}" for i in range(len(words))]
    table, keywords, notes = labels_of(rows, ids, _USED, names_in(rows, "keywords", BETWEEN))
    objects = {fold(name) for shown in set(keywords) for name in shown}
    refuse(
        f"{path}: objects are split by spaces. Put | between them.",
        [
            f"{place_of(line)}: '{name}'"
            for line, shown in zip(rows.lines, keywords, strict=True)
            for name in shown
            if " " in name and objects.issuperset(fold(name).split())
        ],
    )
    if "split" not in table:
        if tests := [x for x in ("foils", *SHARES, "chosen") if x in rows.columns]:
            raise InputError(
                f"{path}: add a split column, which says `train` or `test` on each row. The "
                f"column '{tests[0]}' needs one."
            )
        table["split"] = "train"
    trials = list(map(Trial, rows.lines, table["split"], words, keywords))
    refuse(
        f"{path}: trials have no words. Only a train row with objects may be silent.",
        [
            place_of(x.line)
            for x in trials
            if not x.words and not (x.objects and x.split == "train")
        ],
    )
    if "condition" in table and table["condition"][table["split"] == "train"].any():
        refuse(
            f"{path}: rows lack a condition. Name it on every row.",
            [place_of(n) for n, x in zip(rows.lines, table["condition"], strict=True) if not x],
        )
    columns, more = response_columns(rows, trials, results)
    cues, astray = cue_columns(rows, keywords)
    columns |= cues
    corpus = Corpus(
        str(path),
        "text",
        table.assign(**columns),
        keywords,
        Symbols.of(words),
        left_out=rows.left_out,
        notes=(
            *notes,
            *more,
            *astray,
            *_marked_twins(words),
            *only_labels(
                rows, {*_USED, "chosen", *columns, *filter(HEADER.fullmatch, rows.columns)}
            ),
        ),
        places=tuple((line,) for line in range(len(words))),
        cues=tuple(name.removeprefix(CUE) for name in cues),
    )
    groups = {
        column: {fold(str(level)): own for level, own in table.groupby(column).indices.items()}
        for column in ("condition", "participant")
        if column in table
    }
    return corpus, groups


def _unpunctuated(said: list[str]) -> list[str]:
    """`ball?` is `ball`. Phonetic spellings use other marks, and a lone mark may be a word too."""
    pieces = (x for word in said for x in plain_punctuation(fold(word)).split(","))
    words = [x.lstrip('"').rstrip('.?!"') for x in pieces]
    return list(filter(None, words)) or list(map(fold, said))


def _marked_twins(words: list[list[str]]) -> list[Note]:
    types = {word for said in words for word in said}
    twins = sorted(x for x in types if x != x.strip(punctuation) in types)
    wording = (
        "These differ from another word only by a mark, and count as words of their own: {which}"
    )
    return [note(wording, which=listing(f"“{x}”" for x in twins) + ".")] if twins else []

"""A table of stimuli: who hears what, in which phase and condition, and with what in view.

These are refused, since each would give a believable wrong number:

- No `list`, and a column such as `group` that seems to say who hears a row. If everyone hears every
  row, an empty `list` column says so.
- Two familiarisations that only `condition` tells apart, with the same tests.
- A list called `all`, `both` or `A+B`.
- Two conditions whose tests are one sound under two names, with the same pictures.
- `dogs`, for a corpus of lemmas. A new word is written `n|dogs`.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from firstwords.encoders.basics.errors import InputError, refuse
from firstwords.encoders.basics.lists import names_in
from firstwords.encoders.basics.names import fold
from firstwords.encoders.basics.tables import NO_VALUE_OR_WORD, Table, one_spelling, read_table
from firstwords.encoders.basics.wording import prose
from firstwords.encoders.corpora.manifest import given, refuse_near_misses, unique
from firstwords.encoders.corpora.responses import BETWEEN, with_foils_joined
from firstwords.encoders.corpora.wordlists import languages_of
from firstwords.encoders.corpus import LANGUAGE, Corpus
from firstwords.encoders.stimuli.labels import chosen_trials
from firstwords.encoders.stimuli.lists import check_lists, lists_in, refuse_unnamed_lists
from firstwords.encoders.stimuli.sounds import Sounds, columns_for, sounds_of
from firstwords.encoders.stimuli.trials import Phase, Stimuli, Trial

_LABELS = ("phase", "condition", "list", "keywords", "foils", "word", "word_start", "speaker", "id")
_FAMILIARISE = {f"familiari{x}{y}" for x in "sz" for y in ("e", "ation")}
_TAKEN = ("chance", "all")
_LOOK_ALIKES = {
    "list": r"lists|list[ _.-]?(id|no|number|name)|counterbalanc.*",
    "keywords": r"keyword|targets?|objects?",
    "foils": r"foil|distract[oe]rs?",
    "word_start": r"(word|target|noun)[ _.-]?(start|onset).*",
    "voice": r"voices",
}


def read_stimuli(
    path: Path,
    corpus: Corpus,
    pace: float | None = None,
    by: Sequence[str] = (),
    where: Mapping[str, Sequence[str]] | None = None,
) -> Stimuli:
    """For learners of this corpus. With a `pace`, the seconds that a unit or a word lasts, each
    test has a `word_start`. Only tests that meet `where` are kept, with their labels for `by`."""
    where = where or {}
    if not path.exists():
        raise InputError(
            f"{path}: there is no such file. A results folder keeps no copy of a table of "
            "recordings, so if you are repeating a study, say where it is with "
            "--set probes.NAME.stimuli=PATH."
        )
    rows = read_table(path, ["phase", "condition"])
    rows.columns.setdefault("keywords", [""] * len(rows.lines))
    rows = with_foils_joined(rows)
    tested, conditions, lists = _phases(rows), _conditions(rows), lists_in(rows)
    refuse_near_misses(rows, columns_for(corpus), _LOOK_ALIKES)
    keywords, foils = _in_view(rows, corpus)
    labels = zip(rows.lines, tested, conditions, lists, keywords, foils, strict=True)
    languages = languages_of(rows, corpus)
    trials = [
        Trial(*own)._replace(language=language)
        for own, language in zip(labels, languages, strict=True)
    ]
    refuse(
        f"{path}: test rows have no condition. Name one on each, since results go by it.",
        [f"line {x.line}" for x in trials if x.test and not x.condition],
    )
    refuse(
        f"{path}: a foil must differ from its target.",
        [f"line {x.line}: '{name}'" for x in trials for name in x.foils if name in x.keywords],
    )
    refuse(
        f"{path}: a condition has a name that hypotheses need: `chance` is the level of guessing, "
        "and `all` is every condition. Call it something else.",
        [
            f"line {x.line}: '{x.condition}'"
            for x in trials
            if x.test and fold(x.condition) in _TAKEN
        ],
    )
    read = {*_LABELS, *columns_for(corpus)}
    refuse_unnamed_lists(rows, trials, [name for name in rows.columns if name not in read])
    names = list(dict.fromkeys(name for own in lists for name in own))
    check_lists(path, trials, names)
    sounds = sounds_of(rows, corpus, trials, pace)
    familiarisation, test = (_phase(sounds, trials, x) for x in (False, True))
    read |= {LANGUAGE} if any(languages) else set()
    notes = *rows.notes, *sounds.notes, *rows.unused({*read, *map(fold, [*by, *where])})
    trials = chosen_trials(rows, trials, by, where)
    said = dict(zip(rows.lines, given(rows, "say"), strict=True))
    synthetic = sum(bool(said[trial.line]) for trial in trials) if sounds.corpus.synthetic else 0
    stimuli = Stimuli(path, trials, names, familiarisation, test, synthetic, notes)
    if not all(any(trial.test for trial in own) for own in stimuli.each_list):
        raise InputError(f"{path}: where leaves {'a list with ' if names else ''}no test row.")
    _refuse_lost_contrasts(stimuli, dict(zip(rows.lines, sounds.as_written, strict=True)))
    return stimuli


def _phases(rows: Table) -> list[bool]:
    phases = list(map(fold, rows.columns["phase"]))
    refuse(
        f"{rows.path}: phase must be familiarise or test.",
        [
            f"line {line}: '{phase}'"
            for line, phase in zip(rows.lines, phases, strict=True)
            if phase != "test" and phase not in _FAMILIARISE
        ],
    )
    return [phase == "test" for phase in phases]


def _conditions(rows: Table) -> list[str]:
    cells = given(rows, "condition")
    spelling = one_spelling(cells)
    return [spelling[x] for x in cells]


def _in_view(rows: Table, corpus: Corpus) -> list[list[tuple[str, ...]]]:
    """The keywords and the foils of each row, as the corpus spells those that it has."""
    known = [x for x in corpus.keyword_names if x in NO_VALUE_OR_WORD]
    columns: list[list[list[str]]] = [
        names_in(rows, x, BETWEEN, known) if x in rows.columns else [[]] * len(rows.lines)
        for x in ("keywords", "foils")
    ]
    spelling = one_spelling(name for column in columns for names in column for name in names)
    theirs = {fold(name): name for name in corpus.keyword_names}
    return [
        [tuple(dict.fromkeys(theirs.get(fold(x), spelling[x]) for x in names)) for names in column]
        for column in columns
    ]


def _refuse_lost_contrasts(stimuli: Stimuli, written: dict[int, str]) -> None:
    """Two conditions would be found alike, if their tests are one sound with the same pictures."""
    familiarised = {trial.condition for trial in stimuli.trials if not trial.test}
    unlike = []
    meant_for_two_groups = []
    for one, other in _alike_in_two_conditions(stimuli):
        fault = prose(
            f"lines {one.line} and {other.line}: '{one.condition}' and '{other.condition}'"
        )
        if written[one.line] != written[other.line]:
            unlike.append(fault)
        elif {one.condition, other.condition} <= familiarised:
            meant_for_two_groups.append(fault)
    refuse(
        f"{stimuli.path}: tests of two conditions are written differently, and a learner would "
        "hear the very same in both. Give them stimuli that differ.",
        unlike,
    )
    refuse(
        f"{stimuli.path}: two conditions have the same test, and an infant would hear both their "
        "familiarisations. To give each infant one of them, name it in a column called `list`.",
        meant_for_two_groups,
    )


def _alike_in_two_conditions(stimuli: Stimuli) -> list[tuple[Trial, Trial]]:
    pairs = []
    for trials in stimuli.each_list:
        firsts: dict[tuple, Trial] = {}
        for trial in trials:
            if not trial.test:
                firsts.clear()  # the same sound may fare otherwise after more familiarisation
                continue
            first = firsts.setdefault((trial.sound, trial.in_view, trial.word_start), trial)
            if first.condition != trial.condition:
                pairs.append((first, trial))
    return list(dict.fromkeys(pairs))


def _phase(sounds: Sounds, trials: list[Trial], test: bool) -> Phase:
    """Its distinct sounds. Each of its `trials` is given its own."""
    corpus, firsts = sounds.corpus, dict[object, tuple[int, int]]()
    for row, trial in enumerate(trials):
        if trial.test == test:
            content = corpus.clips[row].content if corpus.clips else corpus.symbols[row]
            number, _ = firsts.setdefault(content, (len(firsts), row))
            trials[row] = trial._replace(
                sound=number,
                speaker=corpus.table["speaker"][row],
                word_start=sounds.word_starts[row],
                word=sounds.words[row],
            )
    distinct = corpus.take(np.array([row for _, row in firsts.values()], int))
    names = unique(distinct.ids.tolist())
    return Phase(replace(distinct, table=distinct.table.assign(id=names)))

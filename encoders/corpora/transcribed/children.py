"""Which child each CHAT transcript is about.

A name is one child. Unnamed children go by their folder or their file. Nothing is guessed: where
the evidence conflicts or is lacking, the labels say so, and `selection` asks the user.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from pathlib import PurePosixPath
from typing import Literal, TypeVar

from firstwords.encoders.basics.errors import listing
from firstwords.encoders.basics.names import fold
from firstwords.encoders.basics.tables import one_spelling
from firstwords.encoders.basics.wording import prose
from firstwords.encoders.corpora.transcribed.chat_file import Transcript

ChildFrom = Literal["auto", "name", "folder", "file"]

Key = TypeVar("Key", bound=Hashable)

UNDECIDED = " (one child or several?)"

# The column that holds, as JSON, the age of each further target child of a transcript.
OTHER_CHILDREN = "other_children"

_AGE_AS_NAME = re.compile(r"(\d\d)(\d\d)\d\d[a-z_-]*\d?")
_AGE_FOLDER = re.compile(r"[age _-]*(\d+)[\d;._ -]*(y|yrs?|years?|m|mos?|months?)?")


def identify(
    transcripts: Sequence[Transcript], root: PurePosixPath, child_from: ChildFrom, notes: list[str]
) -> list[str]:
    """A label for each transcript's child, or "". `root` is the folder that holds the corpus."""
    if child_from == "file":
        return [_file_name(t) for t in transcripts]
    folders = _homes(transcripts, root)
    folder_names = _folder_names(folders)
    if child_from == "folder":
        return [folder_names[folder] for folder in folders]

    names = [t.child.own_name for t in transcripts]
    # Within a folder, a sibling who is the target has a speaker code of their own.
    groups = _grouped([(x, t.child.code) for x, t in zip(folders, transcripts, strict=True)])
    codes = Counter(folder for folder, code in groups if code)
    for (folder, code), members in groups.items():
        group = [transcripts[i] for i in members]
        label = folder_names[folder]
        if codes[folder] > 1 and code != "CHI":
            label += f" ({code})"
        if code and not all(names[i] for i in members):
            shared = _shared_label(group, folder, label)
            for i in members:
                names[i] = names[i] or shared or _file_name(transcripts[i])

    clues = {
        "corpus": [t.child.corpus for t in transcripts],
        "sex": [t.child.sex for t in transcripts],
        "birth date": _births(transcripts, names),
    }
    for i, name in enumerate(names):
        if child_from == "name" or name.endswith(UNDECIDED):
            for clue in clues.values():
                clue[i] = ""
    names = told_apart(names, clues)

    # A transcript with no child in it belongs with the others in its folder.
    for members in _grouped(folders).values():
        if len(only := {names[i] for i in members} - {""}) == 1:
            for i in members:
                names[i] = next(iter(only))
    notes += _notes(transcripts, names)
    return names


def _homes(transcripts: Sequence[Transcript], root: PurePosixPath) -> list[PurePosixPath]:
    """Each transcript's folder, or the one above if that is divided by age: `Ann/24`, `Ann/30`."""
    folders = [root / t.name.parent for t in transcripts]
    by_age: dict[PurePosixPath, bool] = defaultdict(lambda: True)
    for folder, t in zip(folders, transcripts, strict=True):
        found = _AGE_FOLDER.fullmatch(fold(folder.name))
        n = int(found[1]) if found else math.nan
        by_age[folder.parent] &= n == t.age // 12 or abs(n - t.age) < 2
    return [x.parent if by_age[x.parent] and x.parent.name else x for x in folders]


def _shared_label(group: Sequence[Transcript], folder: PurePosixPath, label: str) -> str:
    """The label for the unnamed children of one folder, or "" if each file has its own child."""
    named = {fold(t.child.own_name): t.child.own_name for t in group if t.child.own_name}
    if len(named) > 1 or any(t.cross_sectional for t in group):
        return ""
    births = Counter(t.child.birth for t in group if t.child.birth)
    born_together = max(births.values(), default=0) > max(1, len(group) / 2)
    one = born_together or sum(_is_session(t, folder) for t in group) > len(group) / 2
    several = (
        len({t.child.sex for t in group} - {""}) > 1
        or (len(births) > 1 and not born_together)
        or any(abs(_age_in_name(t) - t.age) >= 2 for t in group)
    )
    if one and not several:
        return next(iter(named.values()), label)
    return "" if len(group) == 1 or (several and not one) else label + UNDECIDED


def _is_session(transcript: Transcript, folder: PurePosixPath) -> bool:
    """CHILDES names one child's sessions for the age, and once did so as in `Adam/adam01.cha`."""
    stem = re.sub(r"[\d_-]+[a-z]?$", "", fold(transcript.name.stem))
    named_for_child = stem == fold(folder.name) != fold(transcript.child.corpus)
    return named_for_child or abs(_age_in_name(transcript) - transcript.age) < 2


def _age_in_name(transcript: Transcript) -> float:
    found = _AGE_AS_NAME.fullmatch(fold(transcript.name.stem))
    return 12 * int(found[1]) + int(found[2]) if found else math.nan


def _births(transcripts: Sequence[Transcript], names: Sequence[str]) -> list[str]:
    """The usual birth date of each name in each folder, so that a slip makes no second child.

    They are numbered, because birth dates do not belong in published results.
    """
    places = [t.name if t.cross_sectional else t.name.parent for t in transcripts]
    numbers: dict[str, dict[str, int]] = defaultdict(dict)
    usual = [""] * len(names)
    for (name, _), members in _grouped(list(zip(map(fold, names), places, strict=True))).items():
        dates = Counter(filter(None, (transcripts[i].child.birth for i in members)))
        for date, _ in dates.most_common(1):
            number = numbers[name].setdefault(date, len(numbers[name]) + 1)
            for i in members:
                usual[i] = f"birth date {number}"
    return usual


def _notes(transcripts: Sequence[Transcript], names: Sequence[str]) -> list[str]:
    notes = []
    if undecided := [x for x in dict.fromkeys(names) if x.endswith(UNDECIDED)]:
        notes.append(question(undecided))
    if redated := [
        name
        for name, members in _grouped(names).items()
        if len({transcripts[i].child.birth for i in members} - {""}) > 1
        and not name.endswith(UNDECIDED)
    ]:
        notes.append(f"The headers give more than one birth date for: {listing(redated, 3)}.")
    if shared := [str(t.name) for t in transcripts if len(t.targets) > 1]:
        notes.append(
            "Transcripts with several target children go to CHI, or else to the first listed, "
            f"unless corpus.child names another of them: {listing(shared, 3)}."
        )
    return notes


def question(undecided: Sequence[str]) -> str:
    folders = listing((label.removesuffix(UNDECIDED) for label in undecided), 5)
    return prose(
        f"Transcripts in {folders} do not name their child, and could be of one child or of "
        "several. Use --set corpus.child_from=folder if each folder holds one child, or "
        "--set corpus.child_from=file if each file is of another child."
    )


def _grouped(keys: Sequence[Key]) -> dict[Key, list[int]]:
    groups = defaultdict(list)
    for i, key in enumerate(keys):
        groups[key].append(i)
    return groups


def _file_name(transcript: Transcript) -> str:
    return str(transcript.name.with_suffix(""))


def _folder_names(folders: Sequence[PurePosixPath]) -> dict[PurePosixPath, str]:
    """Each folder's name, with as much of its path as tells it from the others: `Jo (A)`."""
    distinct = list(dict.fromkeys(folders))
    names = {}
    for members in _grouped([fold(x.name) for x in distinct]).values():
        alike = [distinct[i] for i in members]
        depth = 1
        while len({x.parts[-depth:] for x in alike}) < len(alike):
            depth += 1
        for x in alike:
            names[x] = f"{x.name} ({'/'.join(x.parts[-depth:-1])})" if depth > 1 else x.name
    return names


def told_apart(names: Sequence[str], clues: Mapping[str, Sequence[str]]) -> list[str]:
    """Qualify a name, as in `Sam (Brown)`, by each clue on which its bearers differ."""
    for what, clue in clues.items():
        spelt = one_spelling(names)
        names = [spelt[name] for name in names]
        values = defaultdict(set)
        for name, value in zip(names, clue, strict=True):
            if name and value:
                values[name].add(fold(value))
        names = [
            f"{name} ({value or f'no {what}'})" if len(values[name]) > 1 else name
            for name, value in zip(names, clue, strict=True)
        ]
    return list(names)

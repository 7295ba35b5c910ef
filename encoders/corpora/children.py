"""Which child each CHAT transcript is about.

Where the files leave doubt, they count as different children. A user can pool those, but would
never notice two children taken for one.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import Literal

from firstwords.encoders.corpora.chat_file import Participant, Transcript
from firstwords.encoders.errors import listing
from firstwords.encoders.names import fold
from firstwords.encoders.tables import one_spelling

ChildFrom = Literal["auto", "folder", "file"]

_NOT_NAMES = {"", "chi", "child", "target", "target_child", "anonymous", "unknown", "xxx", "name"}
_AGE_AS_NAME = re.compile(r"(\d\d)(\d\d)\d\d[a-z_-]*\d?")
_AGE_FOLDER = re.compile(r"(age|years?|months?)?[\d;._ -]+(y|yrs?|years?|m|mos?|months?)?")


def identify(
    transcripts: Sequence[Transcript], root: PurePosixPath, child_from: ChildFrom, notes: list[str]
) -> list[str]:
    """A name for each transcript's child, or "". `root` is the folder that holds the corpus."""
    if child_from == "file":
        return [_own_name(transcript) for transcript in transcripts]
    homes = [_home(root / transcript.name) for transcript in transcripts]
    if child_from == "folder":
        return told_apart([home.name for home in homes], [[home.parent.name for home in homes]])

    people = [(transcript.targets or [Participant("")])[0] for transcript in transcripts]
    names = ["" if fold(person.name) in _NOT_NAMES else person.name for person in people]
    parents = [""] * len(names)
    households = defaultdict(list)
    for i, home in enumerate(homes):
        households[home].append(i)
    doubtful = 0
    for home, members in households.items():
        unnamed = [i for i in members if people[i].code and not names[i]]
        named = {fold(names[i]): names[i] for i in members if names[i]}
        if not unnamed:
            continue
        if len(named) <= 1 and _one_child([transcripts[i] for i in unnamed], home):
            for i in unnamed:
                names[i] = next(iter(named.values()), home.name)
                parents[i] = "" if named else home.parent.name
        else:
            doubtful += len(unnamed)
            for i in unnamed:
                names[i] = _own_name(transcripts[i])
    clues = [[getattr(person, clue) for person in people] for clue in ("corpus", "sex", "birth")]
    names = told_apart(names, [parents, *clues[:2], _numbered(clues[2])])

    # A transcript with no child in it belongs with the others in its folder.
    for members in households.values():
        if len(only := {names[i] for i in members} - {""}) == 1:
            for i in members:
                names[i] = next(iter(only))
    if doubtful and len(set(names)) > 1:
        notes.append(
            f"{doubtful:,} transcripts do not name their child, so each counts as a child of its "
            "own. If each folder holds one child, set corpus.child_from to folder."
        )
    if shared := [str(t.name) for t in transcripts if len(t.targets) > 1]:
        notes.append(
            "Transcripts with several target children are given to CHI, or else to the first "
            f"listed, and have that child's age: {listing(shared, 3)}."
        )
    return names


def _own_name(transcript: Transcript) -> str:
    return str(transcript.name.with_suffix(""))


def _home(file: PurePosixPath) -> PurePosixPath:
    """The folder of a file, or the one above if that is named for an age."""
    folder = file.parent
    return (
        folder.parent if _AGE_FOLDER.fullmatch(fold(folder.name)) and folder.parent.name else folder
    )


def _one_child(transcripts: Sequence[Transcript], home: PurePosixPath) -> bool:
    """Whether these unnamed children of one folder are known to be the same."""
    people = [transcript.targets[0] for transcript in transcripts]
    births = {person.birth for person in people}
    if len({person.sex for person in people} - {""}) > 1 or len(births - {""}) > 1:
        return False
    if len(people) > 1 and "" not in births:
        return True
    # CHILDES names the sessions of one child for the age, and once named them for the child.
    own_folder = fold(home.name) not in {fold(person.corpus) for person in people}
    sessions = [_named_for_age(t) or (own_folder and _named_for(t, home)) for t in transcripts]
    return sum(sessions) > len(sessions) / 2


def _named_for(transcript: Transcript, home: PurePosixPath) -> bool:
    """As in `Adam/adam01.cha`."""
    return re.sub(r"[\d_-]+[a-z]?$", "", fold(transcript.name.stem)) == fold(home.name)


def _named_for_age(transcript: Transcript) -> bool:
    found = _AGE_AS_NAME.fullmatch(fold(transcript.name.stem))
    return found is not None and abs(12 * int(found[1]) + int(found[2]) - transcript.age) < 2


def _numbered(births: Sequence[str]) -> list[str]:
    """Birth dates tell children apart, but do not belong in published results."""
    numbers = {birth: n for n, birth in enumerate(dict.fromkeys(filter(None, births)), 1)}
    return [f"birth date {numbers[birth]}" if birth else "" for birth in births]


def told_apart(names: Sequence[str], clues: Sequence[Sequence[str]]) -> list[str]:
    """Qualify a name, as in `Sam (Brown)`, by each clue on which its bearers differ."""
    for clue in clues:
        spelt = one_spelling(names)
        names = [spelt[name] for name in names]
        values = defaultdict(set)
        for name, value in zip(names, clue, strict=True):
            if name and value:
                values[name].add(fold(value))
        names = [
            f"{name} ({value})" if value and len(values[name]) > 1 else name
            for name, value in zip(names, clue, strict=True)
        ]
    return list(names)

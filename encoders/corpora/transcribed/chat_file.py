"""One CHAT file: its participants, and the main and %mor tier of each utterance."""

import math
import re
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from firstwords.encoders.basics.ages import recorded_age
from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.basics.names import fold, tidy
from firstwords.encoders.corpora.transcribed.files import TextFile
from firstwords.encoders.corpora.transcribed.roles import ADULTS, CHILDREN, is_target, role_key

_NOT_NAMES = {"chi", "child", "target", "target_child", "anonymous", "unknown", "xxx", "name"}
_OF_ANY_AGE = ("relative", "visitor", "family_friend")
_GROWN_UP = 18 * 12  # months
_NEW_LANGUAGE = re.compile(r"@New Language\s*:\s*([\w-]+)", re.IGNORECASE)
_INDENTED_TIER = re.compile(r"\s+([*%]\w+ ?:|@[A-Z])")


@dataclass
class Participant:
    code: str
    name: str = ""
    role: str = ""
    corpus: str = ""
    age: float = math.nan
    sex: str = ""
    birth: str = ""

    @property
    def own_name(self) -> str:
        """The name, or "" for a placeholder."""
        return "" if fold(self.name) in _NOT_NAMES else self.name


@dataclass
class Transcript:
    """`lines`, `speakers`, `main` and `mor` have an entry for each utterance."""

    name: PurePosixPath
    place: str = ""  # what a message calls the file
    participants: dict[str, Participant] = field(default_factory=dict)
    lines: list[int] = field(default_factory=list)
    speakers: list[str] = field(default_factory=list)
    main: list[str] = field(default_factory=list)
    mor: list[str] = field(default_factory=list)
    stray_lines: list[int] = field(default_factory=list)
    languages: list[str] = field(default_factory=list)  # the main one first
    new_languages: dict[int, str] = field(default_factory=dict)  # the main one, from a row on
    cut_short: bool = False
    cross_sectional: bool = False

    def participant(self, code: str) -> Participant:
        code = code.strip().upper()
        return self.participants.setdefault(code, Participant(code))

    @property
    def targets(self) -> list[Participant]:
        """The target children. CHI, the one whom a transcript is about, comes first."""
        found = [x for x in self.participants.values() if is_target(x.role, x.code)]
        return sorted(found, key=lambda p: (role_key(p.role) != "target_child", p.code != "CHI"))

    @property
    def child(self) -> Participant:
        return (self.targets or [Participant("")])[0]

    @property
    def age(self) -> float:
        return self.child.age


def parse_chat(file: TextFile, encoding: str) -> Transcript:
    text = file.text(encoding)
    transcript = Transcript(file.name, file.place)
    lines, speakers, main, mor = (
        transcript.lines, transcript.speakers, transcript.main, transcript.mor
    )  # fmt: skip
    headers: list[str] = []
    continued: list[str] | None = None  # the list whose last entry an indented line extends
    wants_mor = False
    for number, line in enumerate(text.split("\n"), 1):
        mark = line[:1]
        if mark not in "%*@" and _INDENTED_TIER.match(line):
            line = line.lstrip()
            mark = line[0]
        if mark == "%":
            continued = None
            if wants_mor and line.startswith(("%mor:", "%mor :", "%MOR:")):
                mor[-1] = line[line.index(":") + 1 :].strip()
                continued, wants_mor = mor, False
        elif mark == "*" and (colon := line.find(":", 0, 12)) > 1 and "\t" not in line[:colon]:
            lines.append(number)
            speakers.append(line[1:colon])
            main.append(line[colon + 1 :])
            mor.append("")
            continued, wants_mor = main, True
        elif mark == "@":
            headers.append(line)
            continued = headers
            if switch := _NEW_LANGUAGE.match(line):
                transcript.new_languages[len(lines)] = switch[1].lower()
        elif mark.isspace():
            if continued is not None:
                continued[-1] += line.rstrip()
        elif mark:
            # This may be a broken main tier, whose %mor must not go to the utterance before.
            transcript.stray_lines.append(number)
            continued, wants_mor = None, False

    labels = [_read_header(header, transcript) for header in headers]
    if labels.count("begin") > 1:
        raise InputError(
            f"{file.place}: @Begin appears {labels.count('begin')} times. "
            "Give each transcript a file of its own."
        )
    if transcript.stray_lines and not lines and not transcript.participants:
        raise InputError(
            f"{file.place}, line {transcript.stray_lines[0]}: this is not a CHAT transcript. "
            "It has no @Participants header and no line such as '*MOT:'."
        )
    _tell_young_visitors(transcript)
    transcript.cut_short = "begin" in labels and "end" not in labels
    return transcript


def _tell_young_visitors(transcript: Transcript) -> None:
    """Some roles say nothing of age. Some corpora give every speaker the target child's."""
    for person in transcript.participants.values():
        is_young = person.age < _GROWN_UP and person.age != transcript.age
        if is_young and role_key(person.role) in _OF_ANY_AGE:
            person.role = "Child"


def _read_header(header: str, transcript: Transcript) -> str:
    """Take what a header says of the participants, and return its label."""
    label, _, value = (tidy(part) for part in header[1:].partition(":"))
    label = label.lower()
    if label == "participants":
        for code, *rest in filter(None, map(str.split, value.split(","))):
            person = transcript.participant(code)
            if "_".join(rest[-2:]).lower() in CHILDREN | ADULTS:  # `Target Child`
                rest[-2:] = ["_".join(rest[-2:])]
            person.name = " ".join(rest[:-1])
            person.role = person.role or "".join(rest[-1:]).title()
    elif label == "id" and value.count("|") >= 2:
        fields = [each.strip() for each in value.split("|")] + [""] * 5
        languages, corpus, code, age, sex, _, _, role, *_ = fields
        transcript.languages = transcript.languages or _codes(languages)
        person = transcript.participant(code)
        person.corpus, person.sex = corpus, sex.lower()
        person.role = role_key(role).title() or person.role
        if age:
            person.age = recorded_age(age)
    elif label == "languages":
        transcript.languages = _codes(value) or transcript.languages
    elif label == "types":
        transcript.cross_sectional = "cross" in re.split(r"[\s,]+", value.lower())
    elif label.startswith("birth of "):
        transcript.participant(label.split()[-1]).birth = value.upper().lstrip("0")
    elif label.startswith("age of "):
        transcript.participant(label.split()[-1]).age = recorded_age(value)
    return label


def _codes(languages: str) -> list[str]:
    return languages.lower().replace(",", " ").split()

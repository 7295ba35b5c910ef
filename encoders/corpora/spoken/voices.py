"""Which tiers of an annotation hold whose words and utterances."""

import re
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from firstwords.encoders.basics.errors import InputError, listing
from firstwords.encoders.basics.names import fold
from firstwords.encoders.corpora.spoken.tiers import Tier
from firstwords.encoders.corpora.transcribed.roles import ADULTS, CHILDREN, role_key

SPEAKER = "{speaker}"
# The names that the Montreal Forced Aligner, WebMAUS and ELAN's users give, tried in this order.
_USUAL = {
    key: [form.format(x) for x in names for form in ("{}", "{{speaker}} - {}", "{}@{{speaker}}")]
    for key, names in {
        "word_tier": ("words", "word", "ORT-MAU", "ORT"),
        "utterance_tier": ("utterances", "utterance", "sentences", "sentence"),
    }.items()
}
# The speakers' codes of the ACLEW annotation scheme, the usual ones of CHAT, and plain names.
_CODES = {
    "CHI|chi": "Target_Child",
    r"[FMU]C\d+|SIB|BRO|SIS|(?i:(child|baby|infant|toddler)[ _]?\d*)": "Child",
    r"[FMU]A\d+": "Adult",
    r"[FMU]U\d+": "Unidentified",
    r"EE\d+|[FMU][ACU]E": "Media",
    "MOT": "Mother",
    "FAT": "Father",
}


class Voice(NamedTuple):
    """One speaker's tiers in one file."""

    speaker: str
    role: str
    words: Tier
    utterances: Tier | None


def voices_in(
    path: Path, tiers: list[Tier], word_tier: str | None, utterance_tier: str | None
) -> list[Voice]:
    words = _matching(tiers, [word_tier] if word_tier else _USUAL["word_tier"])
    utterances = _matching(tiers, [utterance_tier] if utterance_tier else _USUAL["utterance_tier"])
    # A tier that is named for its speaker is a transcript, with an utterance in each interval.
    if not utterance_tier and all(utterances.values()):
        divided = _names(utterances)
        spoken = {
            x: x.name for x in _of_speech(tiers) if _is_speakers(x) and fold(x.name) not in divided
        }
        if word_tier:
            spoken = {
                x: who for x, who in spoken.items() if x in words or fold(who) in _names(words)
            }
        utterances |= spoken
    if not word_tier and all(words.values()):
        # It also has the words of a speaker who has no tier of them.
        alone = not any(x.intervals for x in tiers if x not in utterances)
        lacking = {x: who for x, who in utterances.items() if fold(who) not in _names(words)}
        words |= {x: who for x, who in lacking.items() if alone or words or _is_speakers(x)}
    for key, given, found in (
        ("word_tier", word_tier or "words", words),
        ("utterance_tier", utterance_tier, utterances),
    ):
        if given and not found:
            raise InputError(
                f"{path} has no tier '{given}'. Its tiers of intervals are: {_listed(tiers)}. Set "
                f"corpus.{key} to one of them. For a tier for each speaker, put {SPEAKER} where "
                f"their names differ, as in 'words@{SPEAKER}' or just '{SPEAKER}'. To go by the "
                "names of the audio files, set corpus.kind=recordings."
            )
    if word_tier and not utterance_tier and not any(words.values()):
        # One speaker's words were asked for, so the others' utterances are not.
        owners = {"", *map(fold, _matching(list(words), _USUAL["word_tier"]).values())}
        utterances = {x: who for x, who in utterances.items() if fold(who) in owners} or utterances
    pairs: list[tuple[Tier, Tier | None]] = [
        (_words_for(path, tiers, x, words, utterances), x) for x in utterances
    ]
    paired = {own for own, _ in pairs}
    pairs += [(x, None) for x in words if x not in paired]
    voices = []
    for own, cuts in pairs:
        names = [cuts.participant, own.participant, utterances[cuts]] if cuts else [own.participant]
        names = [x for x in (own.name if _role(own.name) else "", *names, words[own]) if x]
        role = next(filter(None, map(_role, names)), "Adult")
        voices.append(Voice(next(iter(names), ""), role, own, cuts))
    _refuse_copies(path, voices)
    return voices


def spoken_by(voice: Voice, speaker: str) -> Voice:
    """A voice whose tiers name nobody has the role of the speaker in its file's name."""
    return voice if voice.speaker else voice._replace(role=_role(speaker) or voice.role)


def passed_over(tiers: list[Tier], voices: list[Voice]) -> list[str]:
    """Tiers that are not read, and could be further speakers'."""
    used = {x.words for x in voices} | {x.utterances for x in voices}
    others = [x for x in tiers if x.intervals and x not in used]
    if any(_is_speakers(x.words) for x in voices):
        return [x.name for x in others if "@" not in x.name]
    numbered = {re.sub(r"\d", "", x.words.name) for x in voices}  # Speaker 1, Speaker 2
    return [x.name for x in others if re.sub(r"\d", "", x.name) in numbered]


def _matching(tiers: list[Tier], patterns: list[str]) -> dict[Tier, str]:
    """The tiers that fit, each with the speaker in its name. Each speaker has one pattern."""
    matching: dict[Tier, str] = {}
    for pattern in map(fold, patterns):
        # In ELAN, `xds@FA1` is a tier about the speaker FA1.
        form = ("([^@]+)" if pattern == SPEAKER else "(.+)").join(
            map(re.escape, pattern.split(SPEAKER))
        )
        matches = {x: re.fullmatch(form, x.name, re.IGNORECASE) for x in tiers}
        found = {tier: "".join(x.groups()) for tier, x in matches.items() if x}
        if pattern == SPEAKER:  # it fits tiers of notes too
            found = {x: found[x] for x in _of_speech(list(found))} or found
        matching |= {x: who for x, who in found.items() if fold(who) not in _names(matching)}
    return matching


def _names(tiers: dict[Tier, str]) -> set[str]:
    return set(map(fold, tiers.values()))


def _words_for(
    path: Path, tiers: list[Tier], tier: Tier, words: dict[Tier, str], utterances: dict[Tier, str]
) -> Tier:
    speaker = fold(utterances[tier])
    own = [x for x, who in words.items() if not (who and speaker) or fold(who) == speaker]
    alike = [x for x, who in utterances.items() if fold(who) == speaker]
    own = [x for x in own if fold(words[x]) == speaker] or own
    if len(own) == 1:
        return own[0]
    if len(own) == len(alike):  # tiers of one name pair up in order
        return own[alike.index(tier)]
    raise InputError(
        f"{path}: the tier '{tier.name}' needs one tier of words, and has {len(own)}. Name each "
        "speaker's tiers as in 'Ann - words' and 'Ann - utterances', or set corpus.word_tier and "
        f"corpus.utterance_tier to one speaker's. There are: {_listed(tiers)}."
    )


def _refuse_copies(path: Path, voices: list[Voice]) -> None:
    """Tiers of one name, or of no speaker, may be two annotations of the same speech."""
    for a, b in combinations(dict.fromkeys(x.words for x in voices), 2):
        speakers = {x.speaker for x in voices if x.words in (a, b)}
        if fold(a.name) != fold(b.name) and "" not in speakers:
            continue
        first, second = ({(round(x.start), fold(x.label)) for x in t.intervals} for t in (a, b))
        if 2 * len(first & second) > min(len(first), len(second)):
            raise InputError(
                f"{path}: the tiers '{a.name}' and '{b.name}' have the same words at the same "
                "times. If one is a copy, rename or remove it, or set corpus.word_tier. If they "
                "are two speakers', name them as in 'Ann - words'."
            )


def _of_speech(tiers: list[Tier]) -> list[Tier]:
    """Where speakers have numbered codes, as in ACLEW, a tier without a code holds notes."""
    numbered = any(_role(x.name) and x.name[-1].isdigit() for x in tiers)
    return [x for x in tiers if _role(x.name) or (x.participant and not numbered)]


def _is_speakers(tier: Tier) -> bool:
    return bool(_role(tier.name)) or fold(tier.name) == fold(tier.participant) != ""


def _role(name: str) -> str:
    if role_key(name) in ADULTS | CHILDREN:
        return role_key(name).title()
    return next((role for code, role in _CODES.items() if re.fullmatch(code, name)), "")


def _listed(tiers: list[Tier]) -> str:
    return listing((repr(x.name) for x in tiers), 60) or "none"

"""Labels in the names of files, read by a pattern such as `{keyword}_{speaker}.wav`."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from firstwords.encoders import audio
from firstwords.encoders.basics.errors import InputError, listing, refuse
from firstwords.encoders.basics.names import fold, tidy
from firstwords.encoders.basics.tables import Table
from firstwords.encoders.basics.wording import prose
from firstwords.encoders.corpora.spoken import tiers
from firstwords.encoders.corpora.spoken.folders import audio_files, files_under

USUAL_PATTERN = "{keyword}_{speaker}_{take}.wav"
_FIELD = re.compile(r"\{(\w+\+?)\}")
_DIGITS_BEGIN_OR_END = r"(?:(?<=\D)(?=\d)|(?<=\d)(?=\D))"


def field_names(pattern: str) -> list[str]:
    return [fold(field).removesuffix("+") for field in _FIELD.findall(pattern)]


def fields_in_names(folder: Path, files: list[str], pattern: str, key: str) -> dict[str, list[str]]:
    """What each `{field}` of the pattern is in each file's name. `key` is the pattern's setting."""
    readings = _readings(files, pattern)
    unfit = [name for name in files if name not in readings]
    if unfit:
        heading = prose(
            f"{folder}: file names do not fit the pattern {pattern} in exactly one way. Change "
            f"{key}, move these files away, or list the recordings in a CSV."
        )
        advice = _advice(files, pattern, key)
        raise InputError("\n  ".join([heading, listing(unfit, 10), *advice]))
    columns = [name.replace("keyword", "keywords") for name in field_names(pattern)]
    return {column: [readings[name][i] for name in files] for i, column in enumerate(columns)}


def _readings(files: list[str], pattern: str) -> dict[str, list[str]]:
    """The fields of each name that fits the pattern in just one way."""
    greedy = _expression(pattern, "+")
    lazy = _expression(pattern, "+?")
    readings = {}
    for name in files:
        composed = unicodedata.normalize("NFC", name)
        one = greedy.fullmatch(composed)
        other = lazy.fullmatch(composed)
        if one and other and one.groups() == other.groups():
            readings[name] = list(map(tidy, one.groups()))
    return readings


def _expression(pattern: str, repeat: str) -> re.Pattern[str]:
    pieces = _FIELD.split(unicodedata.normalize("NFC", pattern.replace("\\", "/")))
    if Path(pattern).suffix.lower() in (*audio.SUFFIXES, *tiers.SUFFIXES):
        pieces[-1] = pieces[-1].rpartition(".")[0]
    between = ["", *pieces[2:-1:2], ""]  # what parts each field from its neighbours
    body = re.escape(pieces[0])
    for i, field in enumerate(pieces[1::2]):
        if i and not between[i]:
            body += _DIGITS_BEGIN_OR_END
        beside = "" if field.endswith("+") else between[i][-1:] + between[i + 1][:1]
        marks = "".join(mark for mark in beside if not mark.isalnum())
        body += f"([^/{re.escape(marks)}]{repeat})" + re.escape(pieces[2 * i + 2])
    return re.compile(rf"(?:.*/)?{body}\.\w+", re.IGNORECASE)


def _advice(files: list[str], pattern: str, key: str) -> list[str]:
    """The patterns like this one that fit every name, each with what it makes of the longest."""
    longest = max(files, key=lambda name: len(re.findall(r"[\W_]", name)))
    lines = []
    for other in _similar(pattern):
        readings = _readings(files, other)
        if len(readings) == len(files):
            labels = zip(field_names(other), readings[longest], strict=True)
            shown = ", ".join(f"{field} {label}" for field, label in labels)
            lines.append(f"""--set '{key}="{other}"' gives {shown}""")
    if not lines:
        return []
    return [prose(f"These fit every name. Choose one if it reads {longest} rightly:"), *lines]


def _similar(pattern: str) -> Iterator[str]:
    """The pattern with a + on one field. The usual one may also do without its take."""
    patterns = [pattern]
    if pattern == USUAL_PATTERN:
        patterns.append("{keyword}_{speaker}.wav")
    for each in patterns:
        yield from (each.replace(f"{{{name}}}", f"{{{name}+}}") for name in _FIELD.findall(each))


def name_table(folder: Path, pattern: str) -> Table:
    files = audio_files(folder)
    if not files:
        raise InputError(f"{folder} holds no audio files ({listing(audio.SUFFIXES)}).")
    columns = {"file": files, **fields_in_names(folder, files, pattern, "corpus.pattern")}
    if pattern == USUAL_PATTERN:
        _refuse_unread_folders(folder, columns)
        _refuse_split_keywords(folder, columns)
    others = Counter(Path(name).suffix.lower() for name in set(files_under(folder)) - set(files))
    left_out = {
        f"files that are not read as audio ({suffix or 'no extension'})": count
        for suffix, count in sorted(others.items())
    }
    return Table(folder, columns, list(range(1, len(files) + 1)), left_out)


def _refuse_unread_folders(folder: Path, columns: dict[str, list[str]]) -> None:
    """Subfolders that do not repeat a label in the names may be the true labels."""
    parents = [Path(name).parent.as_posix() for name in columns["file"]]
    repeats = (
        all(fold(label) in fold(parent) for label, parent in zip(columns[x], parents, strict=True))
        for x in ("keywords", "speaker", "take")
    )
    if len(set(parents)) > 1 and not any(repeats):
        raise InputError(
            f"{folder}: the recordings are sorted into folders ({listing(dict.fromkeys(parents))}),"
            " and corpus.pattern does not say what those mean. Choose one:\n"
            "  keywords:  --set 'corpus.pattern=\"{keyword}/{speaker}_{other}_{take}.wav\"'\n"
            f"  the split: --set 'corpus.pattern=\"{{split}}/{USUAL_PATTERN}\"'\n"
            f"  any other: --set 'corpus.pattern=\"{{folder}}/{USUAL_PATTERN}\"'"
        )


def _refuse_split_keywords(folder: Path, columns: dict[str, list[str]]) -> None:
    """`bye_bye_ann.wav` fits the usual pattern by chance, with `ann` for its take."""
    words_for_takes = [take for take in columns["take"] if take.isalpha() and len(take) > 1]
    # If the speakers are the keywords' second halves, each goes with one first half.
    pairs = set(zip(columns["speaker"], columns["keywords"], strict=True))
    if words_for_takes and len(pairs) == len(set(columns["speaker"])):
        refuse(
            f"{folder}: the pattern {USUAL_PATTERN} would make '{words_for_takes[0]}' a take. "
            "Say what the names hold:",
            [
                """a keyword of two words: --set 'corpus.pattern="{keyword+}_{speaker}.wav"'""",
                """three labels: --set 'corpus.pattern="{keyword}_{speaker}_{other}.wav"'""",
            ],
        )

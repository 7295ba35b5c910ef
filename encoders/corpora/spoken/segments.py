"""Which stretch and channel of its file each row of a manifest means."""

from pathlib import Path

from firstwords.encoders.basics.errors import InputError, refuse
from firstwords.encoders.basics.frames import place_of
from firstwords.encoders.basics.names import fold
from firstwords.encoders.basics.tables import Table, is_missing
from firstwords.encoders.corpora.manifest import numbers
from firstwords.encoders.corpus import Clip
from firstwords.encoders.speech.decoding import SLACK, is_mono

_SIDES = {"left": 0, "l": 0, "a": 0, "right": 1, "r": 1, "b": 1}
_ALL_CHANNELS = ("", "both", "mono", "stereo")


def clips_of(rows: Table, paths: list[Path], places: list[str]) -> list[Clip]:
    starts, ends, durations = (numbers(rows, name) for name in ("start", "end", "duration"))
    ends = [
        start + duration if end is None and start is not None and duration is not None else end
        for start, end, duration in zip(starts, ends, durations, strict=True)
    ]
    # Padding can put a start a little before its file, as it can put an end a little after.
    starts = [0.0 if start and -SLACK <= start < 0 else start for start in starts]
    refuse(
        f"{rows.path}: start, end and duration are seconds as a player shows them, with "
        "0 <= start < end.",
        [
            place
            for place, start, end in zip(places, starts, ends, strict=True)
            if (start or 0) < 0 or (end is not None and end <= (start or 0))
        ],
    )
    clips = [
        Clip(path, start, end, channel=channel)
        for path, start, end, channel in zip(
            paths, starts, ends, _channels(rows, paths), strict=True
        )
    ]
    last = {(x.path, x.channel): x.start or 0 for x in sorted(clips, key=lambda x: x.start or 0)}
    refuse(
        f"{rows.path}: segments have no end, and would run on through the later ones of their "
        "file. Give each an end or a duration.",
        [
            place
            for place, x in zip(places, clips, strict=True)
            if x.end is None and x.start is not None and x.start < last[x.path, x.channel]
        ],
    )
    return clips


def clip_name(file: str, clip: Clip) -> str:
    """What results call it, unless it has an id."""
    return file.replace("\\", "/") + ("" if clip.start is None else f"@{clip.start:g}")


def refuse_other_durations(rows: Table, clips: dict[int, Clip], places: list[str]) -> None:
    """A duration that did not cut its clip must describe it."""
    stated = numbers(rows, "duration")
    refuse(
        f"{rows.path}: durations differ from the audio's, in seconds. To cut by them, give a start "
        "and no end. If they measure something else, rename the column.",
        [
            f"{places[row]}: {duration:g}, but it lasts {clip.seconds:.2f}"
            for row, clip in clips.items()
            if (duration := stated[row]) is not None and abs(duration - clip.seconds) > SLACK
        ],
    )


def _channels(rows: Table, paths: list[Path]) -> list[int | None]:
    given = rows.columns.get("channel", [""] * len(paths))
    cells = ["" if is_missing(cell) else fold(cell) for cell in given]
    numbered = {cell: int(cell) for cell in cells if cell.isdecimal()}
    if set(numbered.values()) == {1} and not all(map(is_mono, set(paths))):
        raise InputError(
            f"{rows.path}: channel 1 is the left one if you count from 1, and the right one if "
            "you count from 0. Write left or right."
        )
    first = 0 if 0 in numbered.values() else 1
    known = _SIDES | {cell: number - first for cell, number in numbered.items()}
    refuse(
        f"{rows.path}: channel must be left, right, A, B or a number. If the column is only a "
        "label, rename it.",
        [
            f"{place_of(line)}: '{cell}'"
            for line, cell in zip(rows.lines, cells, strict=True)
            if cell not in known and cell not in _ALL_CHANNELS
        ],
    )
    return [known.get(cell) for cell in cells]

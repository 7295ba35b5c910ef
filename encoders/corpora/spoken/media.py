"""Which recording each speaker of an annotation is cut from."""

from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

import soundfile

from firstwords.encoders import audio
from firstwords.encoders.basics.errors import InputError, listing
from firstwords.encoders.basics.names import fold
from firstwords.encoders.basics.wording import prose
from firstwords.encoders.corpora.spoken.folders import companions, locator
from firstwords.encoders.corpora.spoken.tiers import Annotation, Link
from firstwords.encoders.corpora.spoken.voices import SPEAKER

Choice = str | dict[str, str] | None  # corpus.media


class Source(NamedTuple):
    path: Path
    origin: float = 0.0  # seconds to add to the annotation's times


class Media:
    """The recordings of these annotations: beside them, where they link to, or under `folder`.

    An `InputError` gives the cause alone, for a list of files.
    """

    def __init__(self, annotations: dict[Path, Annotation], folder: Path | None) -> None:
        self._annotations, self._folder = annotations, folder
        linked = [k.parent / x.name for k, each in annotations.items() for x in each.links]
        self._own = companions(list(annotations), folder, audio.SUFFIXES)
        self._named = companions(linked, folder, audio.SUFFIXES)

    def sources(self, path: Path, speakers: list[str], choice: Choice) -> dict[str, Source]:
        links = list(self._annotations[path].links)
        if choice and len(links) > 1:
            return {x: self._source(path, [_chosen(links, x, choice)]) for x in speakers}
        sounds = [x for x in links if not x.video]
        here = [x for x in links if self._file(path, x)]
        here = [x for x in here if not x.video] or here
        # Though only one of several microphones is here, it may not be everybody's.
        shared = any(_stem(x.name) == fold(path.stem) for x in here) or len(set(speakers)) < 2
        rivals = here if shared else list(dict.fromkeys(sounds + here))
        if len({_stem(x.name) for x in rivals}) > 1 or _namesakes(rivals):
            raise InputError(_question(rivals, speakers))
        return dict.fromkeys(speakers, self._source(path, here or links))

    def annotated(self) -> set[Path]:
        """Every recording that goes with an annotation, whether or not it is heard."""
        linked = {self._file(k, x) for k, each in self._annotations.items() for x in each.links}
        named = (*self._own.values(), *self._named.values())
        return {x for x in linked if x}.union(*named)

    def _file(self, path: Path, link: Link) -> Path | None:
        """The very file that is linked."""
        locate = locator(path.parent)
        places: list[Path] = []
        for place in () if self._folder else link.paths:
            with suppress(OSError):  # it may lead into somebody else's folders
                places += filter(Path.is_file, [locate(place)])
        near = [x for x in self._named[path.parent / link.name] if fold(x.name) == fold(link.name)]
        return next(iter(places or (near if len(near) == 1 else [])), None)

    def _source(self, path: Path, links: list[Link]) -> Source:
        for link in sorted(links, key=lambda x: _preference(Path(x.name))):
            if file := self._file(path, link):
                return Source(file, link.origin)
        # A recording may have been converted or renamed since it was linked.
        converted = {file: x for x in links for file in self._named[path.parent / x.name]}
        if len({_stem(x.name) for x in converted}) > 1:
            raise InputError(_question(links, []))
        whole = len(links) == len(self._annotations[path].links)
        files = sorted(converted or (self._own[path] if whole else []), key=_preference)
        if len({file.parent for file in files}) > 1:
            raise InputError("several folders have one")
        if not files:
            named = prose(f" (it links to {listing(x.name for x in links)})") if links else ""
            raise InputError(f"there is none{named}")
        if offset := [x.name for x in list(converted.values()) or links if x.origin]:
            raise InputError(
                f"it gives an offset for {offset[0]}, which is not here, and that may not hold "
                f"for {files[0].name}. Link {files[0].name} in ELAN, under Edit > Linked Files"
            )
        _refuse_other_clock(self._annotations[path], files[0])
        return Source(files[0])


def _chosen(links: list[Link], speaker: str, choice: str | dict[str, str]) -> Link:
    given = {fold(k): x for k, x in choice.items()} if isinstance(choice, dict) else {}
    pattern = choice if isinstance(choice, str) else given.get(fold(speaker))
    if pattern is None:
        raise InputError(f"corpus.media gives no recording for '{speaker}'")
    pattern = fold(pattern.replace(SPEAKER, speaker)).replace("[", "[[]")
    fitting = [
        link
        for link in links
        if any(fnmatchcase(fold(f"/{x}"), f"*/{pattern}") for x in (link.name, *link.paths[:1]))
    ]
    if len(fitting) != 1:
        raise InputError(
            f"corpus.media must fit one of {listing(x.name for x in links)}, and '{pattern}' fits "
            f"{len(fitting)}"
        )
    return fitting[0]


def _question(links: list[Link], speakers: list[str]) -> str:
    names = [x.paths[0] if _namesakes(links) and x.paths else x.name for x in links]
    each = ", ".join(f"{x}: FILE" for x in dict.fromkeys(speakers))
    apart = (
        prose(f", or each speaker's with --set 'corpus.media={{{each}}}'") if "," in each else ""
    )
    return prose(
        f"it links to several recordings ({listing(names)}). Which is to be heard? Name one with "
        f"--set corpus.media=FILE{apart}. In FILE, * stands for anything"
    )


def _refuse_other_clock(annotation: Annotation, file: Path) -> None:
    """Praat can keep the times of a part that it extracts, but a sound file starts at 0."""
    if abs(annotation.start) < audio.SHORTEST:
        return
    try:
        seconds = soundfile.info(file).duration
    except soundfile.LibsndfileError:  # then Praat did not save it
        return
    if abs(annotation.end - annotation.start - seconds) < 0.001:
        raise InputError(
            f"it runs from {annotation.start:g} to {annotation.end:g} s, but {file.name} from 0 "
            f"to {seconds:g} s. If they were cut together, open it in Praat and use Shift times to "
            "a start time of 0. If its times are right, use Extend time"
        )


def _namesakes(links: list[Link]) -> bool:
    return len({fold(x.name) for x in links}) < len(links)


def _preference(file: Path) -> int:
    """A lab often keeps the video, or an MP3, beside the WAV file."""
    suffixes = (*audio.SUFFIXES, file.suffix.lower())
    return suffixes.index(suffixes[-1])


def _stem(name: str) -> str:
    return fold(Path(name).stem)

"""The ACORNS corpus: `XML/Speaker-NN/*.xml` beside `WAV/Speaker-NN/*.wav`."""

from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Annotated
from xml.etree import ElementTree

from firstwords.encoders.audio import SUFFIXES
from firstwords.encoders.basics.describing import Label
from firstwords.encoders.basics.errors import InputError, refuse
from firstwords.encoders.basics.names import fold, tidy
from firstwords.encoders.basics.settings import UserPath
from firstwords.encoders.basics.tables import Table
from firstwords.encoders.corpora.reader import AudioOptions, Reader
from firstwords.encoders.corpora.spoken.folders import files_under
from firstwords.encoders.corpora.spoken.recordings import recorded
from firstwords.encoders.corpus import Corpus


def annotations(folder: Path) -> list[Path]:
    return sorted(folder.glob("[Xx][Mm][Ll]/*/[!.]*.[Xx][Mm][Ll]"))


class Acorns(Reader):
    """The ACORNS corpus folder, year 1 or 2.

    The first `<utterance>` of each file gives the audio's name (`<audio-file>`), the keywords
    (`<vistag>` or `<vistags>`), the `register` (`<style>`) and the `text` (`<trans>`). Audio with
    no annotation, and further utterances in a file, are counted as left out.
    """

    about = "The corpus was recorded speech from the ACORNS project."

    class Options(AudioOptions):
        path: Annotated[UserPath, Label("the source")]
        """The folder that holds `XML` and `WAV`."""

    def read(self) -> Corpus:
        folder = self.options.path
        files = annotations(folder)
        if not files:
            raise InputError(f"{folder}: found no XML/Speaker-NN/*.xml files.")
        places = [file.relative_to(folder).as_posix() for file in files]
        rows, faults = [], []
        left_out: Counter[str] = Counter()
        for file, place in zip(files, places, strict=True):
            try:
                rows.append(_row(file, left_out))
            except (ElementTree.ParseError, ValueError, LookupError, OSError) as fault:
                faults.append(f"{place}: {fault}")
        refuse(f"{folder}: annotation files cannot be read.", faults)
        columns = {name: [row[name] for row in rows] for name in rows[0]}
        table = Table(folder, columns, list(range(1, len(rows) + 1)))
        corpus = recorded(table, folder, places, self.options)
        named = {fold(name) for name in [*places, *columns["file"]]}
        for name in files_under(folder):
            if fold(name) not in named:
                is_audio = Path(name).suffix.lower() in SUFFIXES
                left_out["audio files with no annotation" if is_audio else "other files"] += 1
        return replace(corpus, left_out=corpus.left_out | dict(+left_out))


def _row(file: Path, left_out: Counter[str]) -> dict[str, str]:
    root = ElementTree.parse(file).getroot()
    alone = root.tag.lower().endswith("utterance")
    utterances = [root] if alone else root.findall(".//{*}utterance")
    if not utterances:
        raise ValueError("it has no <utterance>")
    utterance = utterances[0]
    left_out["utterances after the first in an annotation file"] += len(utterances) - 1

    def said(tag: str) -> list[str]:
        found = utterance.findall(f".//{{*}}{tag}")
        return [tidy(x.get("value") or " ".join(x.itertext())) for x in found]

    name = next(iter(said("audio-file")), "") or file.stem
    stem = name[:-4] if name.lower().endswith(".wav") else name
    return {
        "file": f"WAV/{file.parent.name}/{stem}.wav",
        "speaker": file.parent.name,
        "keywords": "|".join(" ".join(said("vistag") + said("vistags")).split()),
        "register": next(iter(said("style")), ""),
        "text": next(iter(said("trans")), ""),
    }

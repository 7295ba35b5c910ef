"""The ACORNS corpus: `XML/Speaker-NN/*.xml` beside `WAV/Speaker-NN/*.wav`."""

from pathlib import Path
from xml.etree import ElementTree

from firstwords.encoders.corpora.reader import CorpusOptions, Reader
from firstwords.encoders.corpora.recordings import recorded
from firstwords.encoders.corpus import Corpus
from firstwords.encoders.errors import InputError, refuse
from firstwords.encoders.names import tidy
from firstwords.encoders.settings import UserPath
from firstwords.encoders.tables import Table


def annotations(folder: Path) -> list[Path]:
    return sorted(folder.glob("[Xx][Mm][Ll]/*/[!.]*.[Xx][Mm][Ll]"))


class Acorns(Reader):
    """The ACORNS corpus folder, year 1 or 2."""

    class Options(CorpusOptions):
        path: UserPath
        """The folder that holds `XML` and `WAV`."""

    def read(self) -> Corpus:
        folder = self.options.path
        files = annotations(folder)
        if not files:
            raise InputError(f"{folder}: found no XML/Speaker-NN/*.xml files.")
        places = [file.relative_to(folder).as_posix() for file in files]
        rows, faults = [], []
        for file, place in zip(files, places, strict=True):
            try:
                rows.append(_row(file))
            except (ElementTree.ParseError, ValueError, LookupError, OSError) as fault:
                faults.append(f"{place}: {fault}")
        refuse(f"{folder}: annotation files cannot be read.", faults)
        columns = {name: [row[name] for row in rows] for name in rows[0]}
        return recorded(Table(folder, columns, list(range(1, len(rows) + 1))), folder, places)


def _row(file: Path) -> dict[str, str]:
    utterance = ElementTree.parse(file).getroot()
    if not utterance.tag.lower().endswith("utterance"):
        utterance = utterance.find(".//{*}utterance")  # type: ignore[assignment]
    if utterance is None:
        raise ValueError("it has no <utterance>")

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

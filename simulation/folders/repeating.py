"""Running a finished study again: is it the same input, and did the same come out?"""

from collections.abc import Mapping
from pathlib import Path
from typing import TypeVar

import numpy as np

from firstwords.encoders.basics.errors import InputError, listing
from firstwords.encoders.basics.release import unlike
from firstwords.simulation.folders.fits import Fit, load_fit
from firstwords.simulation.folders.reading import kind_of
from firstwords.simulation.folders.record import FitRecord, Record
from firstwords.simulation.folders.results import Results, load_results
from firstwords.simulation.folders.stored import finished_record
from firstwords.simulation.scenario.document import Document
from firstwords.simulation.scenario.plugins import as_kept
from firstwords.simulation.scenario.portable import PLUGINS, SAVED

R = TypeVar("R", bound=Record)


def open_folder(folder: Path) -> Results | Fit:
    return load_fit(folder) if kind_of(folder) is FitRecord else load_results(folder)


def refuse_same_folder(document: Document, out: str | Path | None) -> None:
    if document.repeats and (out is None or Path(out).resolve() == document.folder):
        raise InputError(f"To run {document.repeats} again, give another folder with --out.")


def repeated(document: Document, kind: type[R], read: Mapping[str, str]) -> R | None:
    """The record of the study that the scenario repeats, if it does. Other code or another corpus
    is refused: `read` has the digest of each corpus file."""
    if not document.repeats:
        return None
    for name, source in document.plugins.items():
        kept = document.folder / PLUGINS / name
        if not kept.is_file() or as_kept(name, kept.read_bytes()) != as_kept(name, source):
            raise InputError(
                f"Python found another {name} before {kept}. Run from another folder, or in an "
                "environment without it."
            )
    original = finished_record(document.repeats, kind)
    known = original.inputs()
    if other := [source for source, digest in read.items() if known and digest not in known]:
        raise InputError(
            f"{listing(other)} is not the corpus that {document.repeats} was run on: its content "
            f"differs. Give that one with --corpus. To run the same study on another corpus, name "
            f"{document.repeats}/{SAVED} in place of the folder."
        )
    return original


def agreement(original: Results | Fit, again: Results | Fit) -> str:
    """A sentence on how two folders' figures compare."""
    old, new = (x.predictions if isinstance(x, Fit) else x.measures for x in (original, again))
    differing = unlike(again.record.versions, original.record.versions)
    where, why = original.folder, f" That study had {differing}." if differing else ""
    if changed := again.record.changed_files(original.record):
        why += f" Since then, {listing(changed)} has changed."
    a, b = (x.select_dtypes("number").to_numpy(float) for x in (old, new))
    if a.shape != b.shape:
        return f"These results have other rows than those in {where}.{why}"
    same = (a == b) | (np.isnan(a) & np.isnan(b))
    if same.all():
        return f"Every figure is the same as in {where}."
    gap = np.nan_to_num(np.abs(a[~same] - b[~same]), nan=np.inf, posinf=np.inf).max()
    rows = (~same).any(axis=1).sum()
    return f"{rows:,} of {len(a):,} rows differ from those in {where}, by up to {gap:.2g}.{why}"

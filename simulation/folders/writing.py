"""The life cycle of a folder of keyed tasks, so that nothing is lost, mixed or left half done.

Results that are there stay as they are until new ones are whole. Meanwhile the new ones grow in a
folder of the same form inside, from which `_promote` brings them up.
"""

import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from firstwords.encoders.basics.cache import checksum, wait_for_the_disk
from firstwords.encoders.basics.errors import Damaged, InputError
from firstwords.encoders.basics.progress import track
from firstwords.encoders.basics.wording import prose
from firstwords.simulation.folders.ledger import LEDGER, Ledger, locked
from firstwords.simulation.folders.reading import kind_of, read_record
from firstwords.simulation.folders.record import Record
from firstwords.simulation.scenario.portable import FITTED, SAVED, Portable
from firstwords.simulation.workers.tasks import Failure, Here, Task

R = TypeVar("R", bound=Record)
UNFINISHED = ".unfinished"
FILES = {
    "measures.csv": prose("every measure, for each run, checkpoint and group"),
    "responses.csv": prose("each test item's score at the end of each run"),
    "hypotheses.csv": prose("each test, with all its numbers"),
    "power.csv": prose("the power of each test with more replicates"),
    "timecourse.csv": prose("the looks at the target, moment by moment"),
    "looks.csv": prose("where each simulated infant looked, in Peekbank's form"),
    "lexicon.csv": prose("each run's lexicon at the end, and the gold pairs that it lacks"),
    "turns.csv": prose("what was said, attended to and answered on each turn"),
    "run.json": prose("all settings, notes and versions"),
    "fit.csv": prose("each learner's errors"),
    "predictions.csv": prose("each prediction, beside what people did"),
    "parameters.csv": prose("the fitted values"),
    "participants.csv": prose("the fits to each participant"),
    "fit.json": prose("all settings, notes and versions"),
    FITTED: prose("the fitted values, as a scenario has them"),
    SAVED: prose("the scenario, for running it again"),
    "methods.md": prose("a draft of a Methods section"),
    "references.bib": prose("its sources, for BibTeX"),
}


class RunsFailed(RuntimeError):
    """Some tasks failed. The others are saved, and the same command tries the failed ones again."""

    def __init__(self, message: str, bad_input: bool = False) -> None:
        super().__init__(message)
        self.bad_input = bad_input


class Remarked(NamedTuple):
    """A task's file, with something to tell the user that must not be saved."""

    content: bytes
    remark: str


@contextmanager
def claimed(path: Path, kind: type[Record]) -> Iterator[None]:
    """Hold the folder against other commands. It must be new, empty or of this kind."""
    if (other := kind_of(path)) and not (path / kind.FILE).exists():
        raise InputError(
            f"{path} holds the results of `firstwords {other.COMMAND}`. Give another --out."
        )
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{path} cannot be a results folder: {error.strerror}.") from None
    if not (other or Ledger(path).exists) and any(path.glob("[!.]*")):
        raise InputError(f"{path} holds other files and no results. Give another --out.")
    with locked(path):
        yield


class Folder(Generic[R]):
    """`home` is where the results end up, and `ledger` where they are being written."""

    def __init__(self, path: Path, record: R, study: Portable, overwrite: bool) -> None:
        """Start the folder, or go on with it if this study has every task that it holds."""
        self.home = self.ledger = Ledger(path)
        self.record, self._study = record, study
        self._earlier = earlier = self._read_earlier(overwrite)
        finished = earlier is not None and earlier.status == "finished"
        held = (
            {x for x in earlier.task_files() if finished or (path / x).exists()} if earlier else ()
        )
        if earlier and held:
            if not overwrite and (foreign := set(held) - record.task_files()):
                raise InputError(
                    f"{path} holds {len(foreign)} {record.TASKS} that this scenario would not give "
                    f"(changed: {record.differences(earlier)}). Give another --out, or replace "
                    "them with --overwrite."
                )
            record.follow(earlier, replacing=overwrite)
        if finished or (overwrite and (path / record.FILE).exists()):
            (path / UNFINISHED).mkdir(exist_ok=True)
            self.ledger = Ledger(path / UNFINISHED)
        self._write_record("running")
        for name, content in study.files.items():
            self.ledger.write(name, content)
        self.ledger.remove(self._made_from_sources(self.ledger))
        if self.ledger is not self.home and not overwrite:
            for name in filter(self.home.owns, held):
                with self.ledger.writing(name) as draft:
                    shutil.copyfile(path / name, draft)

    def has(self, key: str) -> bool:
        return self.ledger.owns(self.record.task_file(key))

    def read(self, key: str) -> bytes:
        return (self.ledger.folder / self.record.task_file(key)).read_bytes()

    def do(self, tasks: Mapping[str, Task], workers: Here, doing: str) -> dict[str, str]:
        """Do these tasks, by their keys. Each gives the bytes of its file, which may be
        `Remarked`. The remarks are returned, by the same keys."""
        keys = list(tasks)
        failures: dict[int, Failure] = {}
        remarks = {}
        written = []
        for i, outcome in track(workers.do(list(tasks.values())), doing, len(keys)):
            if isinstance(outcome, Failure):
                failures[i] = outcome
                continue
            if isinstance(outcome, Remarked):
                outcome, remarks[keys[i]] = outcome
            written.append(self.record.task_file(keys[i]))
            self.ledger.write(written[-1], outcome, sync=False)
        # Only now, or the workers would wait too. Until then, a torn file fails its checksum.
        for name in written:
            wait_for_the_disk(self.ledger.folder / name)
        if failures:
            failed = [(tasks[keys[i]].argument, failures[i]) for i in sorted(failures)]
            self.record.failures = [f"{task}: {failure.summary}" for task, failure in failed]
            self._write_record("failed")
            named = [f"{task}: {failure.cause}" for task, failure in failed]
            raise RunsFailed(self._failed(named), all(x.bad_input for x in failures.values()))
        return remarks

    def _failed(self, named: list[str]) -> str:
        record = self.record
        heading = prose(f"{len(named)} of {len(record.task_files())} {record.TASKS} failed. ")
        heading += prose(f"The others are kept in {self.ledger.folder}.")
        if self.ledger is not self.home:
            heading += prose(f" The earlier results in {self.home.folder} are as they were.")
        rest = (
            [prose(f"and {len(named) - 10} more, which {record.FILE} names")] if named[10:] else []
        )
        return "\n  ".join([heading, *named[:10], *rest])

    def finish(self) -> None:
        """Call this once all else is written."""
        self._write_record("finished")
        if self.ledger is not self.home:
            self._promote()
        sources = {x for x in self.home.names() if self._is_source(x)}
        self._drop(sources - self.record.sources())
        self.home.tidy()

    def _promote(self) -> None:
        """At every step, the record names files that are there, and no table disagrees with it."""
        new, home, record = self.ledger, self.home, self.record
        outdated = self._made_from_sources(home) | self._unlisted()
        # Drawing takes time, and a report of these very results is still true.
        same = home.owns(record.FILE) and checksum(home.folder / record.FILE) == checksum(
            new.folder / record.FILE
        )
        tables = self._made_from_sources(new)
        names = [*record.sources(), *self._record_files(), *self._study.files, *tables]
        for name in names:  # the last thing that can fail for lack of room
            home.enter(name, new.folder / name)
        for name in names:
            if name == self._record_files()[0] and not same:
                self._drop(outdated)
            home.take(name, new.folder / name)
        new.remove(new.names())
        new.tidy()
        (new.folder / LEDGER).unlink()
        for emptied in (*sorted(new.folder.rglob("*"), reverse=True), new.folder):
            with suppress(OSError):
                emptied.rmdir()

    def _unlisted(self) -> set[str]:
        """What earlier results had, if they came with no ledger. Only their sources are surely
        unedited, so the rest will be set aside."""
        home, path = self.home, self.home.folder
        if not self._earlier or self._earlier.FILE in home.names():
            return set()
        for name in self._earlier.sources() - home.names():
            if (path / name).is_file():
                home.enter(name, path / name)
        drawn = {x.stem for x in path.glob("figures/*.pdf") if x.with_suffix(".png").exists()}
        figures = {f"figures/{stem}.{kind}" for stem in drawn for kind in ("png", "pdf", "csv")}
        return {*FILES, "report.html", *figures} - {*self._record_files(), *self._study.files}

    def _drop(self, names: set[str]) -> None:
        """But never a file that the study itself reads, unless it is about to be written again."""
        read = set(self._study.document.paths.values()) - set(self._study.document.excerpts)
        self.home.remove(x for x in names if (self.home.folder / x).resolve() not in read)

    def _is_source(self, name: str) -> bool:
        return name.startswith((f"{self.record.TASKS}/", "corpora/"))

    def _made_from_sources(self, ledger: Ledger) -> set[str]:
        """What must not outlive a change to them."""
        names = ledger.names() - {*self._record_files(), *self._study.files}
        return {name for name in names if not self._is_source(name)}

    def _record_files(self) -> list[str]:
        """The spare says which hypotheses were predictions, should the record be damaged."""
        return [f".{self.record.FILE}", self.record.FILE]

    def _write_record(self, status: str) -> None:
        self.record.status = status  # type: ignore[assignment]
        content = self.record.model_dump_json(indent=1, by_alias=True).encode()
        for name in self._record_files():
            self.ledger.write(name, content)

    def _read_earlier(self, overwrite: bool) -> R | None:
        """The record of what the folder holds; None if that is nothing, or nothing known."""
        path, record = self.home.folder, self.record
        has_tasks = any(path.glob(f"{record.TASKS}/{'[0-9a-f]' * 24}{record.SUFFIX}"))
        if not (has_tasks or (path / record.FILE).exists()):
            return None
        for name in reversed(self._record_files()):
            with suppress(Damaged):
                return read_record(path, type(record), name)
        if not (has_tasks or self.home.exists):
            raise InputError(
                f"{path / record.FILE}: firstwords did not write it. Give another --out."
            )
        if not overwrite:
            raise InputError(
                f"{path / record.FILE} is damaged, so the {record.TASKS} beside it are unknown. "
                "Repeat the command with --overwrite to make the results again."
            )
        return None

"""From a scenario to a finished results folder."""

from collections.abc import Mapping
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

from firstwords.encoders.basics.processes import cores, using_jobs
from firstwords.encoders.basics.progress import showing, track
from firstwords.simulation.folders.looks import probes_with_looks, write_looks
from firstwords.simulation.folders.record import RunRecord
from firstwords.simulation.folders.repeating import refuse_same_folder, repeated
from firstwords.simulation.folders.results import Results
from firstwords.simulation.folders.unsaved import UnsavedResults
from firstwords.simulation.folders.writing import Folder, RunsFailed, claimed
from firstwords.simulation.methods import write_methods
from firstwords.simulation.model.run import Run
from firstwords.simulation.probes.watch import Watch
from firstwords.simulation.report.page import DRAWING_MODULES, write_report
from firstwords.simulation.results.runfile import pack
from firstwords.simulation.running.compiling import compile_kernels, compiling_meanwhile
from firstwords.simulation.running.discretion import discreet
from firstwords.simulation.running.plan import Plan, Planned, make_plan, plan_one
from firstwords.simulation.running.record import record_of, record_reactions
from firstwords.simulation.scenario.portable import Portable
from firstwords.simulation.scenario.scenario import Scenario, load_scenario
from firstwords.simulation.schedules.store import DatasetHandle
from firstwords.simulation.statistics.families import declared_answers, flattened
from firstwords.simulation.statistics.table import table
from firstwords.simulation.workers.machine import free_memory
from firstwords.simulation.workers.pools import Processes, refuse_jobs, workers_for
from firstwords.simulation.workers.tasks import Failure, Here, Task

if TYPE_CHECKING:
    from firstwords.simulation.model.simulation import Simulation

AnyScenario = Scenario | str | Path | Mapping[str, Any]
_WORKERS_IMPORT = [__name__, "firstwords.simulation.model.scheduled"]


def run(
    scenario: AnyScenario,
    out: str | Path | None = None,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    overwrite: bool = False,
    report: bool = True,
    progress: bool = True,
) -> Results:
    """Do what `firstwords run` does: every run that a folder lacks, then its tables and report.

    Parameters
    ----------
    scenario
        A `Scenario`, or whatever `load_scenario` takes.
    out
        The folder. By default, `results/NAME`.
    jobs, scheduler, overwrite, report, progress
        As for `Scenario.run`.
    """
    scenario = _loaded(scenario)
    path = Path(out) if out is not None else Path("results") / scenario.name
    refuse_jobs(jobs, scheduler)
    refuse_same_folder(scenario.document, out)
    with showing(progress), using_jobs(jobs):
        with compiling_meanwhile(scenario, jobs):
            plan = make_plan(scenario, local=not scheduler)
        original = _original(plan)
        with claimed(path, RunRecord), closing(_workers(plan, jobs, scheduler)) as workers:
            study = Portable(scenario.name, scenario.document, plan.tables)
            folder = Folder(path, _record(plan, study, original), study, overwrite)
            _do_runs(plan, folder, workers)
            if report:
                workers.prepare(*DRAWING_MODULES)
            results = _conclude(plan, folder)
            if report:
                write_report(results, Here() if scheduler else workers)
    return results


def run_unsaved(
    scenario: Scenario, *, jobs: int | None, scheduler: str | None, progress: bool
) -> Results:
    """Do every run, and hold the results in memory."""
    scenario = _loaded(scenario)
    refuse_jobs(jobs, scheduler)
    with showing(progress), using_jobs(jobs):
        plan = make_plan(scenario, local=not scheduler)
        original = _original(plan)
        with closing(_workers(plan, jobs, scheduler)) as workers:
            study = Portable(scenario.name, scenario.document, plan.tables, saved=False)
            record = _record(plan, study, original)
            files = _run_files(_tasks(plan.runs, workers), workers)
    corpora = {each.key: each.utterance_table(plan.shown_columns) for each in plan.datasets()}
    results = UnsavedResults(None, record, files, corpora)
    _complete_record(plan, results)
    return results


def _loaded(scenario: AnyScenario) -> Scenario:
    return scenario.up_to_date() if isinstance(scenario, Scenario) else load_scenario(scenario)


def _original(plan: Plan) -> RunRecord | None:
    """The record of the study that is being repeated, if one is."""
    document = plan.scenario.document
    if not document.repeats:
        return None
    corpora = (dataset.corpus for dataset in plan.datasets())
    read = {corpus.source: corpus.digest for corpus in corpora if not corpus.synthetic}
    return repeated(document, RunRecord, read)


def _record(plan: Plan, study: Portable, original: RunRecord | None) -> RunRecord:
    record = record_of(plan.encode(), study)
    if original:
        record.follow(original, replacing=False)
    return record


def _workers(plan: Plan, jobs: int | None, scheduler: str | None) -> Here:
    return workers_for(jobs if scheduler else jobs_for(plan, jobs), scheduler, _WORKERS_IMPORT)


def jobs_for(plan: Plan, asked: int | None = None) -> int:
    """As many as cores and memory allow."""
    fitting = free_memory() // max(planned.memory_bytes for planned in plan.runs)
    return max(1, min(asked or min(cores(), fitting), len(plan.runs)))


def _perform(run: Run, handle: DatasetHandle) -> bytes:
    # Only workers need mesa, which is slow to import.
    from firstwords.simulation.model.scheduled import ScheduledSimulation

    with closing(ScheduledSimulation([run], handle.get())) as simulation:
        simulation.advance()
        return run_file(simulation.watches[run.learner])


def run_file(watch: Watch) -> bytes:
    return pack(*discreet(watch.measures, watch.arrays(), watch.record.corpus))


def _tasks(runs: list[Planned], workers: Here) -> dict[str, Task]:
    """By their keys. Runs that share a dataset go together, since a worker keeps one at a time."""
    by_dataset: dict[DatasetHandle, list[Planned]] = {}
    for planned in runs:
        by_dataset.setdefault(planned.handle, []).append(planned)
    if isinstance(workers, Processes):
        compile_kernels(each.run.point.learners[each.run.learner] for each in runs)
    return {
        planned.key: Task(_perform, planned.run, handle)
        for handle, sharing in by_dataset.items()
        for planned in sharing
    }


def _do_runs(plan: Plan, folder: Folder[RunRecord], workers: Here) -> None:
    for dataset in plan.datasets():
        table = dataset.utterance_table(plan.shown_columns)
        folder.ledger.write_table(f"corpora/{dataset.key}.csv.gz", [table])
    lacking = [planned for planned in plan.runs if not folder.has(planned.key)]
    try:
        folder.do(_tasks(lacking, workers), workers, "Learning")
    except RunsFailed:
        results = Results(folder.ledger.folder, folder.record)
        if len(results.runs):
            folder.ledger.write_table("measures.partial.csv", results.measures_by_run())
        raise


def _run_files(tasks: dict[str, Task], workers: Here) -> dict[str, bytes]:
    """With no folder to keep the other runs, the first failure ends the study."""
    keys = list(tasks)
    files = {}
    for number, outcome in track(workers.do(list(tasks.values())), "Learning", len(keys)):
        if isinstance(outcome, Failure):
            failed = tasks[keys[number]].argument
            raise RunsFailed(f"A run failed: {failed}: {outcome.cause}", outcome.bad_input)
        files[keys[number]] = outcome
    return files


def _complete_record(plan: Plan, results: Results) -> None:
    """With what only the finished runs can tell."""
    results.record.status = "finished"
    record_reactions(plan, results)
    if results.record.scenario.hypotheses:
        results.record.keep("hypotheses", table(flattened(declared_answers(results))))


def _conclude(plan: Plan, folder: Folder[RunRecord]) -> Results:
    record = folder.record
    write = folder.ledger.write_table
    results = Results(folder.ledger.folder, record)
    _complete_record(plan, results)
    if record.scenario.hypotheses:
        write("hypotheses.csv", [results.hypotheses])
    write("responses.csv", results.final_responses())
    write("measures.csv", results.measures_by_run())
    if any(quantity.timed for own in record.measures.values() for quantity in own.values()):
        write("timecourse.csv", results.timecourse_by_run())
    if probes_with_looks(results):
        with folder.ledger.writing("looks.csv") as draft:
            write_looks(results, draft)
    if next(results.lexicon_by_run(), None) is not None:
        write("lexicon.csv", results.lexicon_by_run())
    if any(planned.run.by_turn for planned in plan.runs):
        write("turns.csv", results.turns_by_run())
    write_methods(results, folder.ledger)
    folder.finish()
    if folder.ledger is folder.home:
        return results
    # The files have moved, and what has been worked out so far would look for them where they were.
    return Results(folder.home.folder, record)


def simulate(
    scenario: AnyScenario,
    schedule: str | None = None,
    replicate: int = 1,
    settings: Mapping[str, Any] | None = None,
    *,
    by_turn: bool = False,
    caregivers: Any = None,
) -> "Simulation":
    """One schedule and replicate with all the learners, to step through by hand. Nothing is saved.

    Parameters
    ----------
    scenario
        A `Scenario`, or whatever `load_scenario` takes.
    schedule, replicate, settings, by_turn, caregivers
        As for `Scenario.simulate`.
    """
    from firstwords.simulation.model.scheduled import ScheduledSimulation, with_own_caregivers

    scenario = _loaded(scenario)
    schedule = schedule or next(iter(scenario.spec.schedules))
    chosen = plan_one(scenario, schedule, replicate, settings or {})
    runs = [planned.run for planned in chosen]
    if caregivers is not None:
        return with_own_caregivers(runs, chosen[0].dataset, caregivers)
    return ScheduledSimulation(runs, chosen[0].dataset, by_turn)

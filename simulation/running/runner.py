"""From a scenario to a finished results folder."""

from collections.abc import Mapping
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from firstwords.agents.memory import KeywordScores
from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.basics.progress import showing
from firstwords.encoders.utterance import Utterance
from firstwords.simulation.folders.record import RunRecord
from firstwords.simulation.folders.repeating import repeated
from firstwords.simulation.folders.results import Results
from firstwords.simulation.folders.writing import Folder, RunsFailed, claimed
from firstwords.simulation.methods import write_methods
from firstwords.simulation.model.run import Run
from firstwords.simulation.probes.watch import Watch
from firstwords.simulation.report.page import DRAWING_MODULES, write_report
from firstwords.simulation.results.runfile import pack
from firstwords.simulation.running.discretion import discreet
from firstwords.simulation.running.plan import Plan, Planned, make_plan, plan_one
from firstwords.simulation.running.record import record_of, record_reactions
from firstwords.simulation.scenario.loading import Scenario, load_scenario
from firstwords.simulation.scenario.portable import Portable
from firstwords.simulation.schedules.shelf import Shelved
from firstwords.simulation.statistics.contrast import declared_findings
from firstwords.simulation.statistics.table import table
from firstwords.simulation.workers.machine import free_memory
from firstwords.simulation.workers.pools import (
    Here,
    Processes,
    Task,
    cores,
    refuse_jobs,
    workers_for,
)

if TYPE_CHECKING:
    from firstwords.simulation.model.simulation import Simulation

Source = Scenario | str | Path | Mapping[str, Any]


def run(
    scenario: Source,
    out: str | Path | None = None,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    overwrite: bool = False,
    report: bool = True,
    progress: bool = True,
) -> Results:
    """Do every run that `out` (by default `results/NAME`) lacks, then its tables and report."""
    scenario = scenario if isinstance(scenario, Scenario) else load_scenario(scenario)
    path = Path(out) if out is not None else Path("results") / scenario.name
    refuse_jobs(jobs, scheduler)
    with showing(progress):
        plan = make_plan(scenario, local=not scheduler)
        corpora = (x.corpus for x in (plan.datasets() if scenario.document.repeats else ()))
        files = {x.source: x.digest for x in corpora if not x.synthetic}
        original = repeated(scenario.document, out, RunRecord, files)
        jobs = jobs if scheduler else jobs_for(plan, jobs)
        modules = [__name__, "firstwords.simulation.model.simulation"]
        with claimed(path, RunRecord), closing(workers_for(jobs, scheduler, modules)) as workers:
            study = Portable(scenario.name, scenario.document, plan.tables)
            record = record_of(plan.encode(), study)
            if original:
                record.follow(original, replacing=False)
            folder = Folder(path, record, study, overwrite)
            _do_runs(plan, folder, workers)
            if report:
                workers.prepare(*DRAWING_MODULES)
            results = replace(_conclude(plan, folder), folder=path)
            if report:
                write_report(results, Here() if scheduler else workers)
    return results


def jobs_for(plan: Plan, asked: int | None = None) -> int:
    """As many as cores and memory allow."""
    fitting = free_memory() // max(x.memory_bytes for x in plan.runs)
    return max(1, min(asked or min(cores(), fitting), len(plan.runs)))


def _perform(run: Run, shelved: Shelved) -> bytes:
    from firstwords.simulation.model.simulation import Simulation  # only workers need mesa

    with closing(Simulation([run], shelved.get())) as simulation:
        simulation.advance()
        return run_file(simulation.watches[run.learner])


def run_file(watch: Watch) -> bytes:
    return pack(*discreet(watch.measures, watch.arrays(), watch.record.corpus))


def _do_runs(plan: Plan, folder: Folder[RunRecord], workers: Here) -> None:
    for dataset in plan.datasets():
        table = dataset.utterance_table(plan.shown_columns)
        folder.ledger.write_table(f"corpora/{dataset.key}.csv.gz", [table])
    lacking = {x.key: x for x in plan.runs if not folder.has(x.key)}
    # Runs that share a dataset go together, since a worker keeps one at a time.
    first = {planned.shelved: i for i, planned in reversed(list(enumerate(lacking.values())))}
    pending = sorted(lacking.values(), key=lambda planned: first[planned.shelved])
    if isinstance(workers, Processes):
        _compile_kernels(pending)
    try:
        folder.do({x.key: Task(_perform, x.run, x.shelved) for x in pending}, workers, "Learning")
    except RunsFailed:
        if len((results := Results(folder.ledger.folder, folder.record)).runs):
            folder.ledger.write_table("measures.partial.csv", results.measures_by_run())
        raise


def _conclude(plan: Plan, folder: Folder[RunRecord]) -> Results:
    record, write = folder.record, folder.ledger.write_table
    record.status = "finished"
    results = Results(folder.ledger.folder, record)
    record_reactions(plan, results)
    if record.scenario.hypotheses:
        record.keep("hypotheses", rows := table(declared_findings(results)))
        write("hypotheses.csv", [rows])
    write("responses.csv", results.final_responses())
    write("measures.csv", results.measures_by_run())
    if any(x.timed for own in record.measures.values() for x in own.values()):
        write("timecourse.csv", results.timecourse_by_run())
    if next(results.lexicon_by_run(), None) is not None:
        write("lexicon.csv", results.lexicon_by_run())
    if any(planned.run.by_turn for planned in plan.runs):
        write("turns.csv", results.turns_by_run())
    write_methods(results, folder.ledger)
    folder.finish()
    return results


def _compile_kernels(pending: list[Planned]) -> None:
    """Fill numba's cache with one utterance, so that each worker need not compile the kernels."""
    learners = ((x.run.point.learners[x.run.learner], x.run) for x in pending)
    built_in = {learner.kind: each for learner, each in learners if not learner.source}
    utterance = Utterance.from_words("a b", ["b"])
    for each in built_in.values():
        memory = each.memory()
        with suppress(InputError):  # the run itself will say what is wrong
            memory.learn(utterance)
            if isinstance(memory, KeywordScores):
                memory.keyword_scores(utterance)


def simulate(
    scenario: Source,
    schedule: str | None = None,
    replicate: int = 1,
    settings: Mapping[str, Any] | None = None,
    *,
    by_turn: bool = False,
) -> "Simulation":
    """One schedule and replicate with all the learners, to step through by hand. Nothing is saved.

    The schedule is the first unless named. `settings` picks a level of each swept setting.
    With `by_turn`, a step is one turn even where nobody reacts.
    """
    from firstwords.simulation.model.simulation import Simulation

    scenario = scenario if isinstance(scenario, Scenario) else load_scenario(scenario)
    schedule = schedule or next(iter(scenario.spec.schedules))
    chosen = plan_one(scenario, schedule, replicate, settings or {})
    return Simulation([planned.run for planned in chosen], chosen[0].dataset, by_turn)

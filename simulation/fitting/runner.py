"""From a scenario to a folder of fitted learners. Each search is saved as it ends."""

import json
import logging
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

from firstwords.encoders.basics.processes import cores
from firstwords.encoders.basics.progress import showing
from firstwords.encoders.basics.release import versions
from firstwords.simulation.fitting import search
from firstwords.simulation.fitting.looks import LooksPlan, plan_looks
from firstwords.simulation.fitting.observations import fingerprint
from firstwords.simulation.fitting.plan import FitPlan, plan_fit
from firstwords.simulation.fitting.scenario import fit_scenario
from firstwords.simulation.fitting.tables import (
    fitted_scenario,
    noise_floor,
    simulations_of,
    tables_of,
)
from firstwords.simulation.folders.fits import Fit
from firstwords.simulation.folders.labels import own_kinds
from firstwords.simulation.folders.record import GAZE, Effort, FitRecord, noted
from firstwords.simulation.folders.repeating import refuse_same_folder, repeated
from firstwords.simulation.folders.writing import Folder, claimed
from firstwords.simulation.methods import write_methods
from firstwords.simulation.probes.recognition.choice import Choice
from firstwords.simulation.report.page import write_report
from firstwords.simulation.scenario.document import Document
from firstwords.simulation.scenario.loading import read_scenario
from firstwords.simulation.scenario.portable import FITTED, Portable, as_yaml
from firstwords.simulation.workers.pools import refuse_jobs, workers_for
from firstwords.simulation.workers.tasks import Here, Task


def fit(
    scenario: str | Path | Mapping[str, Any],
    out: str | Path | None = None,
    *,
    corpus: Any = None,
    overrides: Mapping[str, Any] | None = None,
    trust_plugins: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    overwrite: bool = False,
    report: bool = True,
    progress: bool = True,
) -> Fit:
    """Do what `firstwords fit` does: every search that a folder lacks, then its tables and report.

    The search tries at least 16 evenly spread settings (Sobol points) for each parameter, and goes
    on from the best by bounded least squares. Where the error moves in steps, as with a stochastic
    learner or a whole number, Nelder-Mead follows. Positive bounds that are 20 times apart or more
    are searched on a log scale. An exception, or a score that is not finite, counts as the worst on
    every result, and the search goes on.

    A stochastic learner has the same seeds at every setting, and plays each order of trials at
    least eight times by default. Its simulations are in two halves, and the search multiplies one
    half's errors by the other's, so that their noise does not count as misfit. Well-determined
    values then try a Newton step on eight times as many simulations, and keep it unless it fits
    clearly worse.

    Its predictions use new simulations, doubled until their bias and three standard errors are
    under 0.75% of the error or `nll`. They stop at 1,280 times the search's (by default 160, with
    `chosen`), or sooner if that would be far from enough.

    Its likelihood comes from a particle filter, with four times `replicates` particles for each
    person. In a long test no copy gets every word as the person did, so once too few are left, an
    answer is judged given the earlier answers to the same word alone. That is exact where words are
    learned apart, as in `propose-but-verify`. An answer that a learner rules out counts as having a
    chance of .001.

    Parameters
    ----------
    scenario
        A bundled scenario's name, a file, or a dict of the same form, which may hold objects.
    out
        The folder. By default, `results/NAME`.
    corpus, overrides, trust_plugins
        As for `load_scenario`.
    jobs, scheduler, overwrite, report, progress
        As for `Scenario.run`.
    """
    refuse_jobs(jobs, scheduler)
    name, document, _ = read_scenario(scenario, corpus, overrides, trust_plugins)
    plan = plan_of(name, document)
    study = Portable(name, document)
    record = plan.record(study) if isinstance(plan, LooksPlan) else _record(plan, study)
    refuse_same_folder(document, out)
    repeated(document, FitRecord, {} if record.synthetic else {plan.source: record.digest})
    path = Path(out) if out is not None else Path("results") / name
    jobs = min(jobs or cores(), len(plan.searches))
    with showing(progress), claimed(path, FitRecord):
        folder = Folder(path, record, study, overwrite)
        with closing(workers_for(jobs, scheduler, [search.__name__])) as workers:
            lacking = {key: x for key, x in plan.searches.items() if not folder.has(key)}
            tasks = {
                key: Task(search.perform, x, (plan.among(x.used), plan.among(x.predicted)))
                for key, x in lacking.items()
            }
            _show_failures(plan, folder.do(tasks, workers, "Fitting"))
            _conclude(plan, folder, study)
            if report:
                write_report(Fit(path, record), Here() if scheduler else workers)
    return Fit(path, record)


def plan_of(name: str, document: Document) -> FitPlan | LooksPlan:
    if GAZE in document.tree:
        return plan_looks(name, document)
    return plan_fit(fit_scenario(name, document))


def _show_failures(plan: FitPlan | LooksPlan, causes: Mapping[str, str]) -> None:
    """Each learner's first, in full. The folder will have only its kind and place."""
    first: dict[str, str] = {}
    for key, each in plan.searches.items():
        if key in causes:
            first.setdefault(each.candidate.name, causes[key])
    for learner, cause in first.items():
        logging.getLogger("firstwords").warning("The first failure of %s was %s", learner, cause)


def _conclude(plan: FitPlan | LooksPlan, folder: Folder[FitRecord], study: Portable) -> None:
    record, ledger = folder.record, folder.ledger
    found = {x: json.loads(folder.read(key)) for key, x in plan.searches.items()}
    for candidate in dict.fromkeys(each.candidate for each in found):
        own = [outcome for x, outcome in found.items() if x.candidate is candidate]
        record.effort[candidate.name] = Effort.of(own)
        if candidate.is_stochastic:
            record.simulations[candidate.name] = simulations_of(found, candidate)
    if isinstance(plan, LooksPlan):
        tables = plan.tables(found)
        fitted = plan.fitted(found, study)
        heading = "# The fitted gaze. Name this folder in a looking probe's `fitted`.\n"
    else:
        tables = tables_of(plan, found)
        fitted = fitted_scenario(plan, found, study)
        heading = "# Fitted learners, each with its choice rule\n"
    for name, table in tables.items():
        record.keep(name, table)
        ledger.write_table(f"{name}.csv", [table])
    ledger.write_table("fit.csv", [Fit(ledger.folder, record).ranking])
    ledger.write(FITTED, as_yaml(study.shortened(fitted), heading))
    write_methods(Fit(ledger.folder, record), ledger)
    folder.finish()


def _record(plan: FitPlan, study: Portable) -> FitRecord:
    scenario, people, candidates = plan.scenario, plan.people, plan.scenario.candidates
    extras = {"tuned", "fitted_to"}
    fixed = {key: x for key, x in scenario.spec.choice.items() if key != "free" and x is not None}
    design = scenario.spec.model_dump(mode="json", fallback=str) | {
        "corpus": scenario.corpus.described(),
        "learners": {
            x.name: x.memory.described()
            | x.extras.model_dump(include=extras, exclude_none=True)
            | ({"choice": x.choice} if x.extras.choice else {})
            for x in candidates
        },
        "choice": Choice(**fixed).model_dump(),
        "free": {x.name: {y.label: (y.low, y.high) for y in x.parameters} for x in candidates},
    }
    notes = [each.for_sharing(study.shortened) for each in noted([people.notes])]
    return FitRecord(
        format=FitRecord.FORMAT,
        name=scenario.name,
        synthetic=people.synthetic,
        loss=people.loss.column,
        unit=people.unit,
        left_out=people.left_out,
        noise_floor=noise_floor(plan),
        stochastic=[x.name for x in candidates if x.is_stochastic],
        versions=versions(),
        digest=fingerprint(people.observations),
        searches=list(plan.searches),
        notes=notes,
        files=plan.files,
        own_kinds=study.shortened(own_kinds(candidate.memory for candidate in candidates)),
        **study.shortened({"source": people.source, "scenario": design}),
    )

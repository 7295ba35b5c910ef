"""The command line. Each command imports what it needs, so that help comes at once."""

import atexit
import gc
import io
import os
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer

from firstwords import scenarios
from firstwords.encoders.basics.errors import InputError

app = typer.Typer(
    help="Simulate early word learning. Start with: firstwords run acorns",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)

ScenarioName = Annotated[
    str, typer.Argument(metavar="SCENARIO", help="A bundled name, a file or a results folder.")
]
CorpusPath = Annotated[Path | None, typer.Option(help="Run on this file or folder instead.")]
Changes = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Change a setting, by its dotted key."),
]
Out = Annotated[Path | None, typer.Option(help="The results folder [default: results/NAME].")]
Jobs = Annotated[int | None, typer.Option(help="Processes [default: as cores and memory allow].")]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="A Dask scheduler.")]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace the folder's results.")]
Trust = Annotated[
    bool, typer.Option("--trust-plugins", help="Run the code that came with a results folder.")
]
Report = Annotated[bool, typer.Option(help="Draw the report and its figures.")]
ResultsFolder = Annotated[Path, typer.Argument(metavar="DIR", help="A results folder.")]


@app.callback()
def _set_up() -> None:
    # Every run has one thread anyway, and a process without others can be forked into workers.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Looking for garbage took a third of the time of the imports, and as long again at exit.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    # Redirected output takes the system's encoding, which may lack a user's letters.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        _stop(str(error), 2)
    except BrokenPipeError:
        raise
    except OSError as error:
        _stop(f"{error.filename or 'A file'}: {error.strerror or error}.", 2)
    except KeyboardInterrupt:
        _stop("Interrupted. Finished runs are kept, and the same command goes on from them.", 130)


def _stop(message: str, status: int) -> None:
    print(f"Error: {message}", file=sys.stderr)
    raise typer.Exit(status)


def _source(corpus: Path | None, changes: list[str] | None, trust_plugins: bool) -> dict[str, Any]:
    from firstwords.simulation.scenario.document import assignments

    overrides = assignments(changes or [])
    return {"corpus": corpus, "overrides": overrides, "trust_plugins": trust_plugins}


@app.command("run", help="Run a scenario, go on with an interrupted one, or run a study again.")
@app.command("fit", help="Fit learners to people's results, or go on with an interrupted fit.")
def carry_out(
    context: typer.Context,
    scenario: ScenarioName,
    corpus: CorpusPath = None,
    out: Out = None,
    changes: Changes = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    overwrite: Overwrite = False,
    report: Report = True,
    trust_plugins: Trust = False,
) -> None:
    with _plain_errors():
        from firstwords.simulation.cli import console
        from firstwords.simulation.folders.repeating import agreement, open_folder
        from firstwords.simulation.folders.writing import RunsFailed
        from firstwords.simulation.running.runner import run
        from firstwords.simulation.scenario.loading import is_for_fitting, read_scenario
        from firstwords.simulation.scenario.scenario import load_scenario

        source = _source(corpus, changes, trust_plugins)
        document = read_scenario(scenario, **source)[1]
        how: Any = {"jobs": jobs, "scheduler": scheduler, "overwrite": overwrite, "report": report}
        stored: Any
        try:
            if context.info_name == "fit" or (document.repeats and is_for_fitting(document)):
                from firstwords.simulation.fitting.runner import fit

                stored = fit(scenario, out, **source, **how)
            else:
                stored = run(load_scenario(scenario, **source), out, **how)
        except RunsFailed as failed:
            _stop(str(failed), 2 if failed.bad_input else 1)
        console.show_stored(stored)
        if document.repeats:
            print(agreement(open_folder(document.repeats), stored))


@app.command("list")
def list_scenarios() -> None:
    """List the bundled scenarios."""
    for name, path in scenarios.bundled().items():
        print(f"{name:<20}{path.read_text('utf-8').splitlines()[0].removeprefix('# ')}")


@app.command()
def new(
    name: Annotated[str, typer.Argument(help="The file to write; .yaml is added.")],
    source: Annotated[
        str, typer.Option("--from", metavar="SCENARIO", help="What to start from.")
    ] = "acorns",
) -> None:
    """Write a commented scenario file to edit."""
    with _plain_errors():
        from firstwords.simulation.scenario.loading import copy_scenario

        path = Path(name if name.endswith((".yaml", ".yml")) else f"{name}.yaml")
        copy_scenario(source, path)
        print(f"Wrote {path}. Edit it, then: firstwords check {path}")


@app.command()
def check(
    scenario: ScenarioName,
    corpus: CorpusPath = None,
    changes: Changes = None,
    trust_plugins: Trust = False,
) -> None:
    """Validate a scenario and show its plan, without learning."""
    with _plain_errors():
        from firstwords.encoders.basics.progress import showing
        from firstwords.simulation.cli import console
        from firstwords.simulation.scenario import loading
        from firstwords.simulation.scenario.scenario import load_scenario

        source = _source(corpus, changes, trust_plugins)
        name, document, _ = loading.read_scenario(scenario, **source)
        if loading.is_for_fitting(document):
            from firstwords.simulation.fitting.runner import plan_of

            console.show_fit_plan(name, plan_of(name, document))
            return
        loaded = load_scenario(scenario, **source)
        from firstwords.simulation.running import plan, runner

        with showing():
            planned = plan.make_plan(loaded)
        console.show_plan(planned, runner.jobs_for(planned))


@app.command()
def watch(
    scenario: ScenarioName,
    corpus: CorpusPath = None,
    changes: Changes = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8765,
    trust_plugins: Trust = False,
) -> None:
    """Watch a learner in your browser, turn by turn. Nothing is saved."""
    with _plain_errors():
        from firstwords.simulation.live.server import serve
        from firstwords.simulation.scenario.scenario import load_scenario

        serve(load_scenario(scenario, **_source(corpus, changes, trust_plugins)), port)


@app.command()
def corpus(
    path: Annotated[Path, typer.Argument(help="A corpus file or folder.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print it as JSON.")] = False,
    changes: Changes = None,
) -> None:
    """Show what a corpus holds, and what was left out and why."""
    with _plain_errors():
        import json

        from firstwords.encoders.basics.progress import showing
        from firstwords.simulation.cli import console
        from firstwords.simulation.running import census
        from firstwords.simulation.scenario.document import assignments

        with showing():
            found = census.census_of(path, assignments(changes or []))
        if as_json:
            print(json.dumps(found, indent=1))
        else:
            console.show_corpus(found)


@app.command()
def compare(
    folder: ResultsFolder,
    factors: Annotated[
        list[str] | None,
        typer.Option(
            "--compare", metavar="FACTOR=A,B", help="A minus B. Twice for an interaction."
        ),
    ] = None,
    trend: Annotated[
        str | None, typer.Option(metavar="SETTING", help="Or the slope over this number.")
    ] = None,
    best: Annotated[
        list[str] | None, typer.Option(metavar="FACTOR", help="Or the best of its levels.")
    ] = None,
    against: Annotated[
        list[str] | None, typer.Option(metavar="FACTOR=LEVEL", help="What the best is to beat.")
    ] = None,
    seek: Annotated[str | None, typer.Option(help="highest or lowest, for the best.")] = None,
    measure: str = "accuracy",
    at: Annotated[str, typer.Option(help="A checkpoint, or end.")] = "end",
    over: Annotated[str, typer.Option(help="point, area, time, curve or timecourse.")] = "point",
    criterion: Annotated[float | None, typer.Option(help="The value to reach, for time.")] = None,
    margin: Annotated[float | None, typer.Option(help="Test for equivalence within this.")] = None,
    group: Annotated[str | None, typer.Option(help="Such as heard or nouns.")] = None,
    group_by: Annotated[
        str | None,
        typer.Option(help="What divides the items, such as keyword. `all` pools every speaker."),
    ] = None,
    probe: str | None = None,
    where: Annotated[
        list[str] | None, typer.Option(metavar="FACTOR=LEVEL", help="Hold a factor.")
    ] = None,
    pool: Annotated[
        list[str] | None, typer.Option(metavar="FACTOR", help="Average over it.")
    ] = None,
    unpaired: Annotated[bool, typer.Option("--unpaired", help="Use Welch's test.")] = False,
    save: Annotated[
        Path | None, typer.Option(help="Also write the rows to a new CSV file.")
    ] = None,
) -> None:
    """Test a hypothesis on finished results. It is marked exploratory."""
    with _plain_errors():
        from firstwords.encoders.basics.cache import atomically
        from firstwords.simulation.cli import arguments, console
        from firstwords.simulation.folders.asking import validated
        from firstwords.simulation.folders.results import load_results
        from firstwords.simulation.results.spreadsheet import write_csv
        from firstwords.simulation.statistics.families import asked_afterwards
        from firstwords.simulation.statistics.table import table

        if save and save.exists():
            raise InputError(f"{save} exists. Give --save another name.")
        compared = arguments.pairs(factors or [], "--compare")
        keys = {
            "compare": {factor: arguments.levels(text) for factor, text in compared.items()},
            "trend": trend,
            "best": best,
            "against": arguments.pairs(against or [], "--against"),
            "seek": seek,
            "measure": measure,
            "at": at,
            "over": over,
            "criterion": criterion,
            "margin": margin,
            "group": group,
            "group_by": group_by,
            "probe": probe,
            "where": arguments.pairs(where or [], "--where"),
            "pool": pool or [],
            "paired": not unpaired,
        }
        found = asked_afterwards(load_results(folder), validated(keys))
        console.show_answers(found)
        if save:
            with atomically(save) as draft:
                write_csv(draft, [table(found)])


@app.command()
def power(
    folder: ResultsFolder,
    effects: Annotated[
        list[str] | None,
        typer.Option(
            "--effect",
            metavar="[NAME=]SIZE",
            help="The smallest estimate that would matter: 0.03 for 3 points of accuracy. With a "
            "name, for that hypothesis alone [default: its margin or, for simulated infants, the "
            "model's prediction].",
        ),
    ] = None,
    trials: Annotated[
        list[str] | None,
        typer.Option(
            "--trials",
            metavar="N[,N...]",
            help="For simulated infants, the test trials that each is given. The plan is for the "
            "first number [default: the pilot's].",
        ),
    ] = None,
) -> None:
    """Say from a pilot how many replicates or infants each hypothesis needs."""
    with _plain_errors():
        from firstwords.encoders.basics.cache import house_libraries
        from firstwords.simulation.cli import console
        from firstwords.simulation.cli.arguments import counts, sizes
        from firstwords.simulation.folders.ledger import locked
        from firstwords.simulation.folders.results import load_results
        from firstwords.simulation.report.power import write_power
        from firstwords.simulation.statistics.planning import powers

        house_libraries()
        results = load_results(folder)
        planned = powers(results, sizes(effects or []), counts(trials or [], "--trials"))
        console.show_power(results, planned)
        with locked(folder):
            written = write_power(results, planned)
        print(f"\nWrote {', '.join(written)} in {folder}.")


@app.command()
def vectors(
    folder: ResultsFolder,
    file: Annotated[Path, typer.Argument(help="The text file to write.")],
    where: Annotated[
        list[str] | None, typer.Option(metavar="FACTOR=LEVEL", help="Which run, if several.")
    ] = None,
) -> None:
    """Export the word vectors that a `vectors` probe kept, in word2vec's text format."""
    with _plain_errors():
        from firstwords.simulation.cli.arguments import pairs
        from firstwords.simulation.folders.results import load_results
        from firstwords.simulation.folders.word2vec import export_vectors

        count, length = export_vectors(load_results(folder), file, pairs(where or [], "--where"))
        print(f"Wrote {count:,} words of {length:,} dimensions to {file}.")


@app.command()
def report(folder: ResultsFolder) -> None:
    """Write the report and the methods again, from the saved results alone."""
    with _plain_errors():
        from firstwords.encoders.basics.cache import house_libraries
        from firstwords.encoders.basics.progress import showing
        from firstwords.simulation.folders.ledger import Ledger, locked
        from firstwords.simulation.folders.repeating import open_folder
        from firstwords.simulation.methods import write_methods
        from firstwords.simulation.report.page import DRAWING_MODULES, write_report
        from firstwords.simulation.workers.pools import jobs_at_no_cost, workers_for

        house_libraries()
        open_folder(folder)  # a folder that is not ours gets no lock file
        workers = workers_for(jobs_at_no_cost(), None, DRAWING_MODULES)
        with locked(folder), showing(), closing(workers):
            write_methods(stored := open_folder(folder), Ledger(folder))
            print(f"Report: {write_report(stored, workers)}")

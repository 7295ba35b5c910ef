"""What the commands print."""

from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from rich import box
from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from firstwords.encoders.basics.errors import listing
from firstwords.encoders.basics.notes import written
from firstwords.simulation.statistics.numbers import number

if TYPE_CHECKING:
    from firstwords.simulation.fitting.looks import LooksPlan
    from firstwords.simulation.fitting.plan import FitPlan
    from firstwords.simulation.folders.fits import Fit
    from firstwords.simulation.folders.results import Results
    from firstwords.simulation.running.plan import Plan, Planned
    from firstwords.simulation.statistics import planning
    from firstwords.simulation.statistics.families import Answer

_SHADES = " ░▒▓█"
_MOST_NOTES = 25
_MOST_ROWS = 40
_AMOUNTS = ("utterance", "transcript", "token", "type", "unit", "second")
# The key of each table in a census, with the heading of its first column.
_CENSUS_TABLES = {
    "sources": "source",
    "children": "child",
    "speakers": "speaker",
    "roles": "role",
    "languages": "language of the utterance",
    "words_by_language": "language of the word",
    "split": "part",
    "sentence_type": "sentence type",
    "variation_set": "variation set",
}


def _console() -> Console:
    """Users' text is never read as markup, and a file gets lines that are not cut."""
    console = Console(markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = 200
    return console


def _table(frame: pd.DataFrame) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for name in frame.columns:
        table.add_column(Text(str(name)), overflow="fold")
    for row in frame.itertuples(index=False):
        table.add_row(*(Text(f"{x:,}" if isinstance(x, int) else str(x)) for x in row))
    return table


def _notes(console: Console, notes: Iterable[str], most: int | None = _MOST_NOTES) -> None:
    listed = list(notes)
    rest = [f"And {len(listed) - most} more."] if most and len(listed) > most else []
    for note in [*listed[:most], *rest]:
        console.print(f"- {note}", soft_wrap=not console.is_terminal)


def _left_out(counts: Mapping[str, int], source: str = "") -> list[str]:
    """Of several corpora or children, each has one line, which names it."""
    from firstwords.simulation.methods.remarks import counted

    if source:
        return [f"Left out of {source}: {'; '.join(counted(n, why) for why, n in counts.items())}."]
    return [f"Left out: {counted(count, why)}." for why, count in counts.items()]


def show_stored(stored: "Results | Fit") -> None:
    from firstwords.simulation.folders.fits import Fit
    from firstwords.simulation.methods import remarks

    console, record = _console(), stored.record
    data = stored.record.source if isinstance(stored, Fit) else remarks.corpus_line(stored.record)
    console.print(f"{record.name}, on {data}", style="bold", soft_wrap=True)
    sources = remarks.left_out(record)
    several = [name for name, _ in sources] != [data]
    lines = (x for name, counts in sources for x in _left_out(counts, name if several else ""))
    _notes(console, dict.fromkeys(lines), most=None)
    _notes(console, remarks.remarks(record.as_shown()))
    if isinstance(stored, Fit) and stored.record.is_of_looks:
        _show_gaze_fit(console, stored)
    elif isinstance(stored, Fit):
        _show_fit(console, stored)
    else:
        _show_results(console, stored)
    report = stored.folder / "report.html"
    where = f"Report: {report}" if report.exists() else f"Results: {stored.folder}"
    console.print(where, soft_wrap=True)


def _show_results(console: Console, results: "Results") -> None:
    from firstwords.simulation.report import scorecard
    from firstwords.simulation.report.elements import Grid
    from firstwords.simulation.report.opening import opening
    from firstwords.simulation.report.view import View
    from firstwords.simulation.statistics.families import declared_answers, flattened
    from firstwords.simulation.summaries.headlines import headlines

    for headline in headlines(results):
        console.print(f"\n{headline.caption}", style="bold")
        console.print(_table(headline.table))
    for answer in (x for section in scorecard.sections(View.of(results)) for x in section.answers):
        if isinstance(answer, Grid):
            console.print(Padding(_table(answer.frame), (1, 0), expand=False))
            console.print(answer.caption, soft_wrap=not console.is_terminal)
            continue
        if answer.heading:
            console.print(f"\n{answer.heading}", style="bold")
        console.print(answer.text, soft_wrap=not console.is_terminal)
    show_answers(flattened(declared_answers(results)))
    console.print("\nIn short", style="bold")
    console.print(opening(results), soft_wrap=not console.is_terminal)
    console.print()


def _show_fit(console: Console, fit: "Fit") -> None:
    from firstwords.simulation.scenario.portable import FITTED
    from firstwords.simulation.summaries import ranking

    console.print(f"\n{fit.loss.name.capitalize()} over {ranking.data_line(fit)}.", style="bold")
    console.print(_table(ranking.ranked(fit)))
    console.print(f"\n{' '.join(ranking.verdict(fit))}", soft_wrap=not console.is_terminal)
    _notes(console, ranking.flags(fit), most=None)
    if len(fit.participants):
        console.print("\nFitted to each participant, with nothing held out.", style="bold")
        console.print(_table(ranking.participants(fit)))
        _notes(console, filter(None, [ranking.undecided(fit)]))
    console.print(f"\nFitted learners: {fit.folder / FITTED}", soft_wrap=True)


def _show_gaze_fit(console: Console, fit: "Fit") -> None:
    from firstwords.simulation.report.opening import opening
    from firstwords.simulation.summaries import gaze_fit, ranking

    console.print(Padding(_table(gaze_fit.values(fit)), (1, 0), expand=False))
    console.print(f"{opening(fit)} {gaze_fit.grounds(fit)}", soft_wrap=not console.is_terminal)
    _notes(console, ranking.flags(fit), most=None)
    console.print(f"\n{gaze_fit.REUSE}", soft_wrap=True)


def show_answers(found: "list[Answer]") -> None:
    from firstwords.simulation.statistics import answers, verdict
    from firstwords.simulation.statistics.finding import Finding

    console = _console()
    own_cautions, shared_cautions = answers.shared_cautions(found)
    headings = _new_headings(found)
    for answer, heading, cautions in zip(found, headings, own_cautions, strict=True):
        table = verdict.holds_over(answer) if isinstance(answer, Finding) else pd.DataFrame()
        _show_with_tables(console, heading, answers.sentence(answer), table)
        _notes(console, cautions)
    if shared_cautions:
        console.print("\nFor every comparison", style="bold")
        _notes(console, shared_cautions)


def show_power(pilot: "Results", planned: "list[planning.Planned]") -> None:
    from firstwords.simulation.methods import remarks
    from firstwords.simulation.statistics import planning
    from firstwords.simulation.statistics.finding import Untested

    advised = [(planning.advice(each), planning.tables(each)) for each in planned]
    console = _console()
    title = f"From the pilot {pilot.record.name}, on {remarks.corpus_line(pilot.record)}"
    console.print(title, style="bold", soft_wrap=True)
    headings = _new_headings(
        [each if isinstance(each, Untested) else each.finding for each in planned]
    )
    for heading, (advice, tables) in zip(headings, advised, strict=True):
        _show_with_tables(console, heading, advice, *tables)
    console.print()
    _notes(console, planning.in_general(planned))


def _new_headings(found: "list[Answer]") -> list[str]:
    """Each answer's heading, or "" where it is that of the one before."""
    from firstwords.simulation.statistics import answers

    headings = [answers.heading(answer) for answer in found]
    return [heading if heading != before else "" for before, heading in pairwise(["", *headings])]


def _show_with_tables(console: Console, heading: str, sentence: str, *tables: pd.DataFrame) -> None:
    console.print()
    if heading:
        console.print(heading, style="bold")
    console.print(sentence, soft_wrap=not console.is_terminal)
    for table in filter(len, tables):
        console.print(Padding(_table(table), (1, 0, 0, 0), expand=False))


def show_fit_plan(name: str, plan: "FitPlan | LooksPlan") -> None:
    from firstwords.simulation.fitting.looks import LooksPlan

    console = _console()
    console.print(f"{name}, on {plan.source}", style="bold", soft_wrap=True)
    data = plan if isinstance(plan, LooksPlan) else plan.people
    if not isinstance(data, LooksPlan):
        console.print(
            f"{data.loss.observations.capitalize()}: {len(data.observations):,}. "
            f"Conditions: {len({x.condition for x in data.observations})}. ",
            end="",
        )
    console.print(f"Folds: {len(set(plan.folds.values()))}. Searches: {len(plan.searches):,}.")
    _notes(console, map(str, [*_left_out(data.left_out), *data.notes]))
    console.print("\nFree parameters", style="bold")
    for candidate in dict.fromkeys(search.candidate for search in plan.searches.values()):
        free = [
            f"{parameter.label} {written(parameter.low)} to {written(parameter.high)}"
            for parameter in candidate.parameters
        ]
        _notes(console, [f"{candidate.name}: {', '.join(free) or 'none'}"])


def show_corpus(census: dict[str, Any]) -> None:
    console = _console()
    console.print(f"{census['source']} ({census['kind']})", style="bold", soft_wrap=True)
    amounts = [noun for noun in _AMOUNTS if f"{noun}s" in census]
    console.print(", ".join(written(census[f"{noun}s"], f"#{noun}") for noun in amounts))
    if "token_kind" in census:
        console.print(f"Tokens are {census['token_kind']}.")
    if "phonemes" in census:
        console.print(f"Learners hear them as {census['phonemes']:,} unbroken phonemes.")
    if "age_months" in census:
        console.print("The child's age is {} to {} months.".format(*census["age_months"]))
    if own := census.get("child_speech"):
        tokens = written(own["tokens"], "#token")
        types = written(own["types"], "#type")
        console.print(f"The child's own speech has {tokens} and {types}.")
    for key, heading in _CENSUS_TABLES.items():
        _show_counts(console, heading, census.get(key, {}))
    console.print()
    if keywords := census["keywords"]:
        counted = listing((f"{word} {count}" for word, count in keywords.items()), 60)
        console.print(f"{written(len(keywords), '#keyword')}: {counted}", soft_wrap=True)
    console.print(f"Columns: {', '.join(census['columns'])}", soft_wrap=True)
    for note in _left_out(census["left_out"]) + census["notes"]:
        console.print(f"- {note}", soft_wrap=True)


def _show_counts(console: Console, heading: str, levels: Mapping[str, Mapping[str, int]]) -> None:
    rows = [{heading: level or "(unknown)", **counts} for level, counts in levels.items()]
    if not rows:
        return
    console.print()
    console.print(_table(pd.DataFrame(rows[:_MOST_ROWS], dtype=object)))
    if len(rows) > _MOST_ROWS:
        _notes(console, [f"And {len(rows) - _MOST_ROWS} more: see --json."])


def show_plan(plan: "Plan", jobs: int) -> None:
    from firstwords.encoders.basics.cache import cache_folder
    from firstwords.encoders.speech.mfcc import BYTES_A_FRAME
    from firstwords.simulation.methods.design import distribution
    from firstwords.simulation.methods.remarks import in_words

    console, first = _console(), plan.runs[0]
    corpus, spec = first.dataset.corpus, plan.scenario.spec
    console.print(f"{plan.scenario.name}, on {corpus.source}", style="bold", soft_wrap=True)
    console.print(
        ", ".join(f"{len(first.dataset.rows(x)):,} {x}" for x in ("train", "dev", "test"))
        + " utterances"
    )
    notes = in_words(plan.noted(), [point.labels for point in plan.notes])
    _notes(console, _left_out(corpus.left_out) + notes)
    point = first.run.point
    console.print(
        f"\nLearners: {listing(f'{name} ({x.kind})' for name, x in point.learners.items())}"
    )
    console.print(f"Probes: {listing(point.probes)}")
    for name in plan.settings:
        console.print(
            f"Sweep {name}: "
            f"{listing(dict.fromkeys(filter(None, (x.facts[name] for x in plan.runs))))}"
        )
    for name, draw in spec.vary.items():
        sets = f", for {listing(draw.sets)}" if draw.sets else ""
        console.print(f"Draw {name}: {distribution(draw.model_dump())}{sets}", soft_wrap=True)
    shown = {x.run.schedule: x for x in reversed(plan.runs) if x.run.replicate == spec.pictured}
    for name in spec.schedules:
        _show_timeline(console, shown[name])

    spoken = (x for x in sorted(plan.runs, key=lambda x: len(x.noise)) if x.dataset.corpus.clips)
    frames = {
        x.dataset.corpus.digest: x.dataset.corpus.tokens.sum() * (1 + len(x.noise)) for x in spoken
    }
    cached = BYTES_A_FRAME * int(sum(frames.values()))
    memory, disk = max(x.memory_bytes for x in plan.runs), sum(x.disk_bytes for x in plan.runs)
    console.print(f"\n{written(len(plan.runs), '#run')}, {jobs} at a time.")
    console.print(
        f"Memory: about {_size(memory)} a worker. Disk: about {_size(disk + 5 * 2**20)} of results",
        end="",
    )
    console.print(
        f", and {_size(cached)} of cache in {cache_folder()}." if cached else ".", soft_wrap=True
    )


def _size(size: int) -> str:
    if size > 2**30:
        return f"{number(size / 2**30, 1)} GB"
    return f"{number(max(size / 2**20, 1), 0)} MB"


def _show_timeline(console: Console, planned: "Planned") -> None:
    from firstwords.simulation.schedules.timeline import bands_by, timeline

    stream = planned.run.stream(planned.dataset)
    utterances = planned.dataset.utterance_table(stream.corpus.table.columns)
    heard, bands = utterances.iloc[stream.rows], bands_by(utterances, stream.blocked_by)
    drawn = timeline(heard, stream.in_view, stream.snr, bands, stream.onsets, 48, stream.targets)
    tokens = f", {stream.tokens[-1]:,} tokens" if stream.corpus.medium == "text" else ""
    console.print(
        f"\nSchedule {planned.run.schedule}, replicate {planned.run.replicate}: {len(stream):,} "
        f"utterances{tokens}",
        style="bold",
    )
    shades = _SHADES if console.encoding.startswith("utf") else " .:+#"
    for level, shares in drawn.shares.items():
        bar = "".join(shades[int(np.ceil(4 * share))] for share in shares)
        console.print(f"  {level:<18.18}|{bar}|")
    for name, values in drawn.tracks.items():
        lowest = np.nanmin(values)
        highest = np.nanmax(values)
        steps = np.ceil(1 + 3 * (values - lowest) / (highest - lowest or 1))
        bar = "".join(shades[int(step)] for step in np.nan_to_num(steps))
        console.print(f"  {name:<18.18}|{bar}| {number(lowest, 0)} to {number(highest, 0)}")
    if stream.stages:
        ends = (
            f"{name} to {end:,}" for name, end in zip(stream.stages, stream.stage_ends, strict=True)
        )
        console.print(f"  Stages: {listing(ends)}")

"""Put the sections together, draw their figures, and write report.html."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import jinja2

from firstwords.encoders.basics.release import versions
from firstwords.simulation.folders.fits import Fit
from firstwords.simulation.folders.ledger import Ledger
from firstwords.simulation.folders.results import Results
from firstwords.simulation.folders.writing import FILES
from firstwords.simulation.methods import methods_of
from firstwords.simulation.report import (
    child,
    fit,
    growth,
    hypotheses,
    inside,
    lab,
    locating,
    meanings,
    overview,
    published,
    recognition,
    scenes,
    scorecard,
    turns,
)
from firstwords.simulation.report.drawing import draw_all, in_current_style, pictures_of
from firstwords.simulation.report.elements import Element, Grid, Picture, Remark, Section
from firstwords.simulation.report.opening import opening, stamp_of
from firstwords.simulation.report.terms import terms_in
from firstwords.simulation.report.view import COLOURS, View
from firstwords.simulation.scenario.portable import as_yaml
from firstwords.simulation.statistics.remarks import corpus_line, counted, left_out, remarks
from firstwords.simulation.summaries.ranking import data_line
from firstwords.simulation.workers.pools import Here

if TYPE_CHECKING:
    from matplotlib.figure import Figure

DRAWING_MODULES = ("matplotlib.figure", "matplotlib.backends.backend_pdf", "fontTools.subset")
_CUT = "There is no room here for every condition, so some of the above shows only the first."


def sections_of(stored: Results | Fit, palette: Sequence[str] = COLOURS) -> list[Section]:
    if isinstance(stored, Fit):
        return list(fit.sections(stored, palette))
    view = View.of(stored) if palette == COLOURS else View(stored, palette)
    view.cut = False
    modules = (scorecard, hypotheses, published, growth, lab, child, scenes, recognition, turns)
    found = chain(
        [overview.final_results(view)],
        turns.caregivers(view),
        *(module.sections(view) for module in (*modules, locating, meanings, inside)),
        _other_probes(view),
        overview.sections(view),
    )
    return [x for x in map(partial(_owning_up, view), found) if x.parts or x.answers]


def _owning_up(view: View, section: Section) -> Section:
    """Call this as soon as the section is made."""
    charts = (x.draw for x in section.parts if isinstance(x, Picture))
    if section.parts and (view.cut or any(getattr(x, "cut", False) for x in charts)):
        section.parts = [*section.parts, Remark("", small_print=_CUT)]
    view.cut = False
    return section


def figure_names(stored: Results | Fit) -> list[str]:
    return list(pictures_of(sections_of(stored)))


def figure(stored: Results | Fit, name: str) -> "Figure":
    return in_current_style(partial(sections_of, stored), name, stamp_of(stored.record))


def write_report(stored: Results | Fit, workers: Here | None = None) -> Path:
    record, sections, ledger = stored.record, sections_of(stored), Ledger(stored.folder)
    pictures, notes = list(pictures_of(sections).values()), remarks(record)
    drawn = draw_all(pictures, ledger, stamp_of(record), workers or Here())
    facts: dict[str, Any] = dict.fromkeys(("swept", "remade"), False)
    settings = record.scenario.model_dump(mode="json", exclude={"published"})
    if isinstance(stored, Fit):
        template = "fit.html.jinja"
        for name, free in settings["free"].items():  # these have no one value
            for key in free:
                own = (
                    settings["choice"] if key.startswith("choice.") else settings["learners"][name]
                )
                own.pop(key.removeprefix("choice."), None)
        facts |= {"data": data_line(stored), "loss": stored.loss}
    else:
        template, design = "report.html.jinja", stored.record.scenario
        facts |= {"corpus": corpus_line(stored.record), "swept": stored.settings}
        facts |= {"remade": design.hypotheses and record.versions != versions()}
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    answer = opening(stored)
    page = environment.get_template(template).render(
        record=record,
        opening=answer,
        sections=sections,
        synthetic=stamp_of(record),
        notes=notes,
        left_out=left_out(record),
        counted=counted,
        files={name: what for name, what in FILES.items() if _has_content(stored.folder / name)},
        terms=terms_in(" ".join([answer, *_words(sections), *notes])),
        sources=[work.formatted() for work in methods_of(stored).works],
        scenario=as_yaml(settings).decode(),
        **facts,
    )
    ledger.write("report.html", page.encode())
    ledger.remove(ledger.names("figures/") - drawn)
    ledger.tidy()
    return stored.folder / "report.html"


def _has_content(path: Path) -> bool:
    """A table may have nothing but its header."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return any(islice(file, path.suffix == ".csv", 2))


def _words(sections: list[Section]) -> Iterator[str]:
    for part in (x for section in sections for x in (*section.answers, *section.parts)):
        yield from (getattr(part, x, "") for x in ("heading", "text", "caption", "small_print"))
        yield from map(str, part.frame.columns if isinstance(part, Grid) else ())


def _other_probes(view: View) -> Iterator[Section]:
    """Figures and a table for the measures of a probe that has no section of its own."""
    known = [
        kind
        for x in (growth, lab, child, scenes, recognition, locating, meanings, inside)
        for kind in x.KINDS
    ]
    for name in [x["name"] for x in view.record.scenario.probes if x["kind"] not in known]:
        parts: list[Element] = []
        finals = {}
        for measure in view.measures_of(name):
            label = view.quantity(name, measure).label
            if len(rows := view.overall(name, measure)):
                finals[label] = rows[rows["final"]]
                caption = f"{label}. {view.over_replicates}"
                parts.append(Picture(f"{name}-{measure}", caption, view.course(name, measure)))
            parts += [
                Picture(
                    f"{name}-{measure}-by-{group_by}",
                    f"{label} at the end, by {group_by}. {view.over_replicates}",
                    view.dots(name, measure, group_by),
                )
                for group_by in view.rows(name, measure).query("final")["group_by"].unique()
                if group_by != "all"
            ]
        table = [Grid(f"At the end. {view.over_replicates}", view.table(finals))] if finals else []
        yield Section(name, [*parts, *table])

"""Draw a report's figures, and write report.html."""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import jinja2

from firstwords.encoders.basics.release import versions
from firstwords.simulation.folders.fits import Fit
from firstwords.simulation.folders.ledger import Ledger
from firstwords.simulation.folders.results import Results
from firstwords.simulation.folders.writing import FILES
from firstwords.simulation.methods import methods_of
from firstwords.simulation.methods.remarks import corpus_line, counted, left_out, remarks
from firstwords.simulation.report.contents import sections_of
from firstwords.simulation.report.drawing import draw_all, in_current_style, pictures_of
from firstwords.simulation.report.elements import Grid, Section
from firstwords.simulation.report.links import Links
from firstwords.simulation.report.opening import opening_sentences
from firstwords.simulation.report.synthetic import flag_of, stamp_of
from firstwords.simulation.report.terms import learners_of, terms_in
from firstwords.simulation.report.typesetting import text_and_code
from firstwords.simulation.scenario.portable import as_yaml
from firstwords.simulation.summaries.ranking import data_line
from firstwords.simulation.workers.tasks import Here

if TYPE_CHECKING:
    from matplotlib.figure import Figure

DRAWING_MODULES = ("matplotlib.figure", "matplotlib.backends.backend_pdf", "fontTools.subset")


def figure_names(stored: Results | Fit) -> list[str]:
    return list(pictures_of(sections_of(stored)))


def figure(stored: Results | Fit, name: str) -> "Figure":
    return in_current_style(partial(sections_of, stored), name, stamp_of(stored.record))


def write_report(stored: Results | Fit, workers: Here | None = None) -> Path:
    ledger = Ledger(stored.folder)
    sections = sections_of(stored)
    pictures = list(pictures_of(sections).values())
    drawn = draw_all(pictures, ledger, stamp_of(stored.record), workers or Here())
    ledger.write("report.html", _html(stored, sections).encode())
    ledger.remove(ledger.names("figures/") - drawn)
    ledger.tidy()
    return stored.folder / "report.html"


def _html(stored: Results | Fit, sections: list[Section]) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.globals["text_and_code"] = text_and_code
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    if isinstance(stored, Fit):
        template = environment.get_template("fit.html.jinja")
        facts = _facts_of_fit(stored)
    else:
        template = environment.get_template("report.html.jinja")
        facts = _facts_of_runs(stored)

    record = stored.record
    opening = opening_sentences(stored)
    notes = remarks(record)
    said = [
        record.scenario.description,
        *(sentence.text for sentence in opening),
        *_texts(sections),
        *notes,
        facts["data"] if isinstance(stored, Fit) else "Runs, replicates and seed",
    ]
    return template.render(
        record=record,
        opening=opening,
        links=Links(sections),
        sections=sections,
        synthetic=flag_of(record),
        notes=notes,
        left_out=left_out(record),
        counted=counted,
        files={name: what for name, what in FILES.items() if _has_content(stored.folder / name)},
        terms=terms_in(" ".join(said)),
        learners=learners_of(record),
        sources=[work.formatted() for work in methods_of(stored).works],
        **facts,
    )


def _facts_of_runs(results: Results) -> dict[str, Any]:
    record = results.record
    settings = record.scenario.model_dump(mode="json", exclude={"published"})
    return {
        "scenario": as_yaml(settings).decode(),
        "corpus": corpus_line(record),
        "swept": bool(results.settings),
        "remade": bool(record.scenario.hypotheses) and record.versions != versions(),
    }


def _facts_of_fit(fit: Fit) -> dict[str, Any]:
    settings = fit.record.scenario.model_dump(mode="json", exclude={"published"})
    # A free parameter has no one value.
    for learner, parameters in settings["free"].items():
        for key in parameters:
            if key.startswith("choice."):
                settings["choice"].pop(key.removeprefix("choice."), None)
            else:
                settings["learners"][learner].pop(key, None)
    return {
        "scenario": as_yaml(settings).decode(),
        "data": data_line(fit),
        "loss": fit.loss,
        "swept": False,
        "remade": False,
    }


def _has_content(path: Path) -> bool:
    if not path.is_file():
        return False
    header_lines = 1 if path.suffix == ".csv" else 0
    with path.open("rb") as file:
        return any(islice(file, header_lines, 2))


def _texts(sections: list[Section]) -> Iterator[str]:
    """All that the sections say, in which terms may need explaining."""
    for section in sections:
        if section.parts:
            yield section.title
        for part in (*section.answers, *section.parts):
            for attribute in ("heading", "text", "caption", "basis", "small_print"):
                yield getattr(part, attribute, "")
            if isinstance(part, Grid):
                yield from map(str, part.frame.columns)
                yield from map(str, part.frame.to_numpy().ravel())

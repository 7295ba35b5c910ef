"""Our results beside the published figures that the scenario names."""

import textwrap
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from firstwords.encoders.basics.notes import series, written
from firstwords.simulation.folders.results import RunRow
from firstwords.simulation.report.charts import GREY, Dots, ink, legend, panels
from firstwords.simulation.report.elements import Element, Grid, Picture, Remark, Section
from firstwords.simulation.report.likeness import conditions_with
from firstwords.simulation.report.view import View
from firstwords.simulation.results.quantity import sentence
from firstwords.simulation.scenario.published import Claim, Study
from firstwords.simulation.statistics import claims
from firstwords.simulation.statistics.selection import Saved

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# No program can know how a setting was chosen, so the report never says that none was fitted.
_FITTING = (
    "If any setting (of a learner, the schedule, the encoder or the probe) was chosen to come "
    "nearer these figures, it is fitted, and the likeness is no prediction."
)


@dataclass
class _Beside:
    """What of our results can stand beside a study."""

    study: Study
    figures: dict[str, pd.DataFrame]  # by probe
    judged: dict[str, list[claims.Judged]]


def _besides(view: View) -> list[_Beside]:
    if "published" not in view.results.memo:
        probes, found = view.record.scenario.probes, []
        for study in map(Study.model_validate, view.record.scenario.published):
            figures = {
                x["name"]: rows.assign(model=_models(view, rows))
                for x in probes
                if len(rows := matched(view, study, x))
            }
            alike = conditions_with(view, study.when, probes[0]) if study.claims else set()
            if study.figures or study.claims:  # or else it has only a scorecard
                found.append(_Beside(study, figures, _judged(view, study, alike)))
        view.results.memo["published"] = found
    return view.results.memo["published"]


def sections(view: View) -> Iterator[Section]:
    for beside in _besides(view):
        study, parts, said = beside.study, list[Element](), list[str]()
        for probe, rows in beside.figures.items():
            compare, conclude = (_patterns, _same_order) if study.scale else (_figures, _nearest)
            parts += compare(view, study, probe, rows)
            said += [sentence(_by(beside, probe) + x) for x in conclude(study, rows)]
        if beside.judged:
            parts += _claims(view, study, beside.judged)
            said += _tally(study, beside.judged)
        if parts:
            parts += [Remark(study.note, small_print=_FITTING)]
        elif not study.if_matched:
            parts.append(Remark("No run repeats this study's conditions, so none is compared."))
        title = f"Beside {study.title}"
        yield Section(title, parts, [Remark(x, "" if i else title) for i, x in enumerate(said)])


def gist(view: View) -> list[str]:
    said = []
    for beside in _besides(view):
        study = beside.study
        for probe, rows in beside.figures.items():
            if _is_contest(rows) and not study.scale:
                own = [_nearest_one(study, rows)]
            else:
                own = list((_agreeing if study.scale else _side_by_side)(study, rows))
            said += [_by(beside, probe) + x for x in own[:1]]
        if beside.judged:
            held = [
                f"{_count(x, claims.HOLDS)} held and {_count(x, claims.FAILS)} failed for {name}"
                for name, x in beside.judged.items()
            ]
            measured = _measured(study, beside.judged)
            alone = _on_one_schedule(measured)
            said.append(
                f"of the {written(len(measured), '#claim')} of {study.who}, {series(held, most=3)}"
                + (f" ({alone})" if alone else "")
            )
    return said[:2]


def _by(beside: _Beside, probe: str) -> str:
    return f"as the probe '{probe}' scores it, " if len(beside.figures) > 1 else ""


def _judged(view: View, study: Study, conditions: set[str]) -> dict[str, list[claims.Judged]]:
    """Each claim, for each learner and level of the sweep in which any was measured."""
    saved, runs = Saved(view.results), dict[str, list[RunRow]]()
    for run in view.runs[view.runs["condition"].isin(conditions)].to_dict("records"):
        levels = (f"{x} {run[x]}" for x in view.results.settings if run[x])
        runs.setdefault(", ".join([run["learner"], *levels]), []).append(run)
    found = {k: claims.judged(saved, study.claims, own) for k, own in runs.items()}
    return {k: own for k, own in found.items() if any(x.verdict != claims.ABSENT for x in own)}


def _count(judged: list[claims.Judged], verdict: str) -> int:
    return sum(x.verdict == verdict for x in judged)


def _measured(study: Study, judged: dict[str, list[claims.Judged]]) -> list[Claim]:
    each = zip(study.claims, *judged.values(), strict=True)
    return [claim for claim, *own in each if _count(own, claims.ABSENT) < len(own)]


def _schedules(claim: Claim) -> str:
    return series(list(dict.fromkeys(x.schedule for x in claim.readings)))


def _on_one_schedule(measured: list[Claim]) -> str:
    """If most claims say nothing of the other schedules."""
    alone = Counter(x.of.schedule for x in measured if _schedules(x) == x.of.schedule)
    for schedule, count in alone.most_common(1):
        if 2 * count > len(measured):
            return (
                f"{count} {'was' if count == 1 else 'were'} judged on the {schedule} schedule alone"
            )
    return ""


def _tally(study: Study, judged: dict[str, list[claims.Judged]]) -> Iterator[str]:
    for name, own in judged.items():
        holds, fails, undecided = (
            _count(own, x) for x in (claims.HOLDS, claims.FAILS, claims.OPEN)
        )
        yield (
            f"For {name}, of the {written(holds + fails + undecided, '#claim')} measured, {holds} "
            f"held, {fails} did not, and {undecided} stayed undecided."
        )
    if alone := _on_one_schedule(_measured(study, judged)):
        yield f"Of the claims, {alone}, and may not hold under another."


def _claims(view: View, study: Study, judged: dict[str, list[claims.Judged]]) -> Iterator[Element]:
    rows = []
    for claim, *own in zip(study.claims, *judged.values(), strict=True):
        ends = {"above": claim.above, "below": claim.below}
        rule = " and ".join(f"{side} {x:g}" for side, x in ends.items() if x is not None)
        figures = (
            x.figure.replace(" ", "\u00a0") + (", widened" if x.widened else "") for x in own
        )
        cells = (f"{x.verdict}: {y}" if y else x.verdict for x, y in zip(own, figures, strict=True))
        rows.append([claim.claim, claim.figure, _schedules(claim), rule, *cells])
    yield Remark(
        "With one replicate, each verdict rests on one figure, and may not repeat."
        if view.record.scenario.replicates == 1
        else "A claim holds if the whole 95% interval over replicates meets its rule, and does not "
        "if none of it does. A difference has the interval that a hypothesis would give it, which "
        "is widened where a mean is near the end of its scale."
    )
    columns = ["claim", "our figure", "judged on", "holds if", *judged]
    yield Grid(view.over_replicates, pd.DataFrame(rows, columns=columns))


def matched(view: View, study: Study, probe: dict[str, Any]) -> pd.DataFrame:
    """A row of our summary for each condition and each figure that it can stand beside."""
    found = []
    for figure in study.figures:
        alike = conditions_with(view, study.when | figure.when, probe)
        if alike and len(rows := view.summary(probe["name"], study.measure, figure.group_by)):
            then = rows["final"] if figure.at is None else rows["checkpoint"] == figure.at
            rows = rows[then & (rows["group"] == figure.group) & rows["condition"].isin(alike)]
            who = figure.who or study.who
            found.append(
                rows.assign(
                    case=figure.label, theirs=figure.value, who=who, group_by=figure.group_by
                )
            )
    if not found:
        return pd.DataFrame()
    rows = pd.concat(found, ignore_index=True)
    if study.scale:  # a pattern needs every one of its cases
        cases = len({figure.label for figure in study.figures})
        rows = rows[rows.groupby("condition")["case"].transform("nunique") == cases]
    return rows


def _models(view: View, rows: pd.DataFrame) -> pd.Series:
    # A swept setting that only picks the case is not part of a learner's name.
    runs = {run["condition"]: run for run in view.pictured}
    own = [
        name
        for name in view.results.factors[1:]
        if rows["condition"].map({k: x[name] for k, x in runs.items()})
        .groupby(rows["case"]).nunique().max() > 1
    ]  # fmt: skip
    models = {
        condition: ", ".join([run["learner"], *(f"{x} {run[x]}" for x in own if run[x])])
        for condition, run in runs.items()
    }
    return rows["condition"].map(models)


def _one_standard(rows: pd.DataFrame) -> bool:
    """Whether all learners stand beside the same figures, as they do beside people's."""
    cases = rows.groupby("case")
    each_once = len(rows) == cases.ngroups * rows["model"].nunique()
    each_once &= not rows.duplicated(["case", "model"]).any()
    return each_once and cases["theirs"].nunique().max() == 1


def _errors(rows: pd.DataFrame) -> pd.DataFrame:
    """Each learner's distance from the figures, the nearest first."""
    gaps = (rows["mean"] - rows["theirs"]).groupby(rows["model"], sort=False)
    rmse = gaps.apply(lambda x: np.sqrt((x**2).mean()))
    errors = pd.DataFrame({"cases": gaps.size(), "rmse": rmse, "above": gaps.mean()})
    return errors.sort_values("rmse", kind="stable")


def _is_contest(rows: pd.DataFrame) -> bool:
    return rows["model"].nunique() > 1 and _one_standard(rows)


def _places(rows: pd.DataFrame) -> list[tuple[str, list[str]]]:
    """Each distance with its learners. Those that it does not tell apart, as printed, share it."""
    errors = _errors(rows)["rmse"].map("{:.3f}".format)
    return [(x, list(own.index)) for x, own in errors.groupby(errors, sort=False)]


def _nearest_one(study: Study, rows: pd.DataFrame) -> str:
    (distance, best), *rest = _places(rows)
    if not rest:
        return f"all the learners are at a root mean square distance of {distance} from {study.who}"
    ours, theirs = rows[rows["model"].isin(best)][["mean", "theirs"]].mean()
    return (
        f"the nearest to {study.who} {'are' if best[1:] else 'is'} {series(best)}, with a mean of "
        f"{ours:.3f} against their {theirs:.3f} and a root mean square distance of {distance}"
    )


def _side_by_side(study: Study, rows: pd.DataFrame) -> Iterator[str]:
    """Each learner's figures beside theirs, in the first cases that are at the end of a run."""
    rows = rows[rows["final"]] if rows["final"].any() else rows
    rows = rows[rows["group_by"] == rows["group_by"].iloc[0]]
    for model, own in rows.groupby("model", sort=False):
        each = [
            f"{x.mean:.3f} for {x.case} ({study.who}: {x.theirs:.3f})"
            for x in own.head(3).itertuples()
        ]
        yield f"our {model} reached {series(each)}"


def _nearest(study: Study, rows: pd.DataFrame) -> Iterator[str]:
    if not _is_contest(rows):
        yield from _side_by_side(study, rows)
        each = series([f"{x:.3f} for {name}" for name, x in _errors(rows)["rmse"].items()], most=12)
        yield f"over all the cases, the root mean square distance from {study.who} is {each}"
        return
    said = _nearest_one(study, rows)
    for distance, names in _places(rows)[1:2]:
        said += f". Next {'are' if names[1:] else 'is'} {series(names)}, at {distance}"
        said += "; the gap is not tested"
    yield said


def _agreeing(study: Study, rows: pd.DataFrame) -> Iterator[str]:
    """On another scale there is no distance, so the nearest learners are those that agree."""
    for who, own in rows.groupby("who", sort=False):
        theirs = own.groupby("case")["theirs"].mean().sort_values(ascending=False)
        if theirs.nunique() < 2:
            continue
        ours = own.pivot_table("mean", "model", "case", sort=False)[theirs.index]
        agree = ours.index[(np.sign(np.diff(ours)) == np.sign(np.diff(theirs))).all(axis=1)]
        order = ", then ".join(f"'{case}' ({x:.2f})" for case, x in theirs.items())
        whose = study.who if who == study.who else f"{study.who} ({who})"
        means = f"the means of {series(list(agree))}" if len(agree) else "no learner's means"
        yield f"{means} have the same order as those of {whose}: {order}"


def _same_order(study: Study, rows: pd.DataFrame) -> Iterator[str]:
    for said in _agreeing(study, rows):
        yield f"{said}. The scales differ, so no learner can be called nearer than that"


def _figures(view: View, study: Study, probe: str, rows: pd.DataFrame) -> Iterator[Element]:
    alone = (rows["model"].nunique() > rows["colour"].nunique()) or not _one_standard(rows)
    drawn = rows.assign(group=rows["case"], panel=rows["model"] if alone else "")
    chance = view.chance(probe, study.measure, rows)
    marks = {
        "chance": drawn.assign(mean=chance).dropna(subset="mean"),
        study.who: drawn.assign(mean=rows["theirs"]),
    }
    label = view.quantity(probe, study.measure).label
    yield Picture(
        f"{probe}-{study.who}",
        f"{label} (probe {probe}) beside {study.who}. {view.over_replicates}",
        Dots(drawn, label, view.colours, marks),
    )
    errors, theirs = _errors(rows), rows["theirs"].map("{:.3f}".format)
    if _one_standard(rows):
        people = theirs.groupby(rows["case"], sort=False).first().rename(study.who)
        ours = rows.pivot(index="model", columns="case", values="text").loc[errors.index]
        table = pd.concat([people.to_frame().T, ours])[people.index].rename_axis("who")
        yield Grid(f"{label}, the nearest learner first.", table.reset_index(allow_duplicates=True))
    else:
        table = rows[["model", "case", "text"]].assign(theirs=theirs)
        yield Grid("", table.set_axis(["learner", "case", "ours", study.who], axis=1))
    fit = {
        "cases": errors["cases"],
        "root mean square distance": errors["rmse"].map("{:.3f}".format),
        f"mean above {study.who}": errors["above"].map("{:+.3f}".format),
    }
    yield Grid(
        f"The distance from {study.who} (probe {probe}).",
        pd.DataFrame(fit).rename_axis("learner").reset_index(),
    )


def _patterns(view: View, study: Study, probe: str, rows: pd.DataFrame) -> Iterator[Element]:
    """Figures on another scale, beside all our groups of the same kind."""
    ours = pd.concat(
        view.summary(probe, study.measure, x, final=True).assign(group_by=x)
        for x in rows["group_by"].unique()
    )
    ours = ours[ours["condition"].isin(rows["condition"])].reset_index(drop=True)
    labels = dict(zip(rows["group"], rows["case"], strict=True))
    ours["case"] = [labels.get(group, group) for group in ours["group"]]
    label = view.quantity(probe, study.measure).label
    theirs = rows.drop_duplicates(["case", "who", "theirs"])
    yield Picture(
        f"{probe}-{study.who}",
        f"Learners (probe {probe}) beside {study.who}. The scales differ, so compare the patterns. "
        f"{view.over_replicates}",
        _Patterns(
            study,
            label,
            ours.assign(chance=view.chance(probe, study.measure, ours)),
            theirs,
            view.colours,
        ),
    )
    yield Grid(f"{label} at the end.", view.table(dict(iter(ours.groupby("case", sort=False)))))
    table = theirs[["who", "case"]].assign(value=theirs["theirs"].map("{:.2f}".format))
    yield Grid(f"{study.scale}, of {study.who}.", table)


@dataclass
class _Patterns:
    study: Study
    label: str
    ours: pd.DataFrame
    theirs: pd.DataFrame
    colours: dict[str, str]

    def plotted(self) -> pd.DataFrame:
        ours = self.ours.rename(columns={"condition": "who", "mean": "value"})
        theirs = self.theirs[["who", "case"]].assign(value=self.theirs["theirs"])
        rows = pd.concat([ours.assign(scale=self.label), theirs.assign(scale=self.study.scale)])
        return rows[["scale", "who", "case", "value", "low", "high", "chance"]]

    def __call__(self, figure: "Figure") -> None:
        ours, place = self.ours, {case: i for i, case in enumerate(self.ours["case"].unique())}
        titles, size = ["Learners", self.study.who.capitalize()], (max(4.2, len(place)), 3)
        left, right = panels(figure, titles, size, sharex=True)
        handles, keys = {}, {}
        for i, (condition, line) in enumerate(ours.groupby("condition", sort=False)):
            x = line["case"].map(place) + 0.05 * i - 0.05
            colour = self.colours[line["colour"].iloc[0]]
            left.vlines(x, line["low"], line["high"], color=colour)
            handles[str(condition)] = left.plot(x, line["mean"], "o-", color=colour, ms=4)[0]
        for level in ours["chance"].dropna().round(3).unique():
            keys["chance"] = left.axhline(level, color=GREY, lw=0.9, dashes=(1, 2))
        for i, (who, points) in enumerate(self.theirs.groupby("who", sort=False)):
            keys[str(who)] = right.plot(
                points["case"].map(place),
                points["theirs"],
                "os^Dv"[i % 5],
                color=ink(),
                mfc="none" if i % 2 else None,
            )[0]
        left.set_ylabel(self.label)
        right.set(ylabel=self.study.scale, xlim=(-0.4, len(place) - 0.6))
        right.set_xticks(range(len(place)), [textwrap.fill(x, 12) for x in place])
        legend(figure, handles, keys)

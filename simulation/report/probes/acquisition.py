"""How many words were acquired, and when."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from firstwords.encoders.basics.notes import written
from firstwords.simulation.probes.recognition.word_tests import SCORES
from firstwords.simulation.report.charts import MOST_NAMED
from firstwords.simulation.report.dots import Dots
from firstwords.simulation.report.elements import Element, Grid, Picture, Remark
from firstwords.simulation.report.probe_view import ProbeView, side_by_side
from firstwords.simulation.report.probes.accuracy import POOLED
from firstwords.simulation.results.quantity import checkpoint_text
from firstwords.simulation.statistics.numbers import percent


def parts(probe: ProbeView) -> Iterator[Element]:
    times = probe.overall("restricted_time")
    yield _table(probe, times)
    if np.ptp(times["checkpoint"]) > 0.01 * times["checkpoint"].max():
        yield Remark("The runs differ in length, so their restricted times cannot be compared.")

    shares = probe.summary("acquired", "keyword")
    if shares.empty or shares["group"].nunique() > MOST_NAMED:
        caption = "The share of words acquired by the end."
        yield probe.picture_of_means("share", caption, probe.dots("acquired"), "acquired")
        return
    if shares["mean"].any():
        yield _by_keyword(probe, times)
    missed = shares[shares["mean"] < 1]
    if len(missed):
        yield _never_acquired(missed)


def _table(probe: ProbeView, times: pd.DataFrame) -> Grid:
    unit = times["unit"].iloc[0]
    end = "age at the end" if unit == "months" else "length of the run"
    columns = {
        "share of words acquired": probe.overall("acquired"),
        f"restricted mean time ({unit})": times,
        end: times.assign(text=times["checkpoint"].map(checkpoint_text)),
    }
    # The probe may have settled its rule only once it met the corpus.
    stored = probe.pictured_arrays(most=None)
    rule = stored[0][1] if stored else probe.options
    caption = (
        f"A word is acquired at the first checkpoint from which {SCORES[str(rule['of'])]} stays at "
        f"{written(float(rule['criterion']))} or more. In the restricted mean, a word that is "
        f"never acquired counts as taking the whole run. {probe.over_replicates}"
    )
    return Grid(caption, side_by_side(columns))


def _by_keyword(probe: ProbeView, times: pd.DataFrame) -> Picture:
    caption = [
        "Time to acquisition of each keyword.",
        "A keyword that none acquired has no dot.",
    ]
    if "part" in times:
        caption.append(POOLED)
    basis = probe.over_replicates
    if probe.measures.replicates > 1:
        basis = "Means of the replicates that acquired the word, with 95% intervals."
    dots = Dots(
        acquisition_times(probe),
        f"Time to acquisition ({times['unit'].iloc[0]})",
        probe.colours,
        partial="never acquired in some replicates",
    )
    return Picture(f"{probe.name}-by-keyword", " ".join(caption), dots, basis=basis)


def acquisition_times(probe: ProbeView) -> pd.DataFrame:
    """Each keyword's time where it was acquired. It is `partial` if in some replicate it wasn't."""
    rows = probe.rows("acquired_at").query("group_by == 'keyword'")
    never = np.isinf(rows["value"])
    reached = rows.assign(value=rows["value"].mask(never))
    times = probe.measures.summarised(reached, probe.quantity("acquired_at"))
    missed = never.groupby([rows["condition"], rows["group"]]).any().rename("partial")
    times = times.join(missed, on=["condition", "group"])
    return times.assign(partial=times["partial"] & times["mean"].notna())


def _never_acquired(shares: pd.DataFrame) -> Grid:
    keywords: dict[str, list[str]] = {}
    for row in shares.to_dict("records"):
        missed = percent(1 - row["mean"], 0)
        keywords.setdefault(row["condition"], []).append(f"{row['group']} ({missed})")
    rows = [(condition, ", ".join(words)) for condition, words in keywords.items()]
    return Grid(
        "Keywords that some replicates never acquired, each with the share of those replicates.",
        pd.DataFrame(rows, columns=["condition", "never acquired"]),
    )

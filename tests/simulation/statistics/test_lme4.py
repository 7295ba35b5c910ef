"""Our intervals beside lme4's. docs/findings/calibration.md explains where they part."""

import io
import shutil
import subprocess
from pathlib import Path

import pandas as pd
import pytest

ROOT = Path(__file__).parents[3]
STORED = ROOT / "tests/stored/lme4"
LME4 = pd.read_csv(STORED / "intervals.csv")


def finding_of(study, name):
    made = study(bounded=False)  # so that no interval is widened
    scores = pd.read_csv(STORED / f"{name}.csv.gz", keep_default_na=False, dtype={"item": str})
    for replicate, rows in scores.groupby("replicate"):
        labels = {"names": rows["item"], "words": rows["word"], "speakers": rows["speaker"]}
        labels = {key: list(column.astype(str)) for key, column in labels.items()}
        made.add([[rows["first"]]], "mixed", first=replicate, **labels)
        made.add([[rows["second"]]], "blocked", first=replicate, **labels)
    return made.finding()


@pytest.mark.parametrize("name", LME4["data"].unique())
def test_t_intervals_are_lme4s(study, name):
    """Exactly so over items. Where lme4 takes a component to be zero, it shifts the others."""
    finding = finding_of(study, name)
    for theirs in LME4[LME4["data"] == name].itertuples():
        ours = finding.level(theirs.level).variance
        tolerance = {"items": 0.001, "words": 0.02, "speakers": 0.16}[theirs.level]
        assert finding.estimate == pytest.approx(theirs.estimate, rel=1e-3)
        assert ours.half_width() == pytest.approx((theirs.high - theirs.low) / 2, rel=tolerance)


@pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R, with lmerTest")
def test_the_stored_intervals_are_those_that_lme4_gives():
    done = subprocess.run(
        ["Rscript", "benchmarks/lme4.R"], cwd=ROOT, capture_output=True, text=True
    )
    if "no package called" in done.stderr:
        pytest.skip("needs R's lmerTest")
    pd.testing.assert_frame_equal(pd.read_csv(io.StringIO(done.stdout)), LME4, rtol=0.01)

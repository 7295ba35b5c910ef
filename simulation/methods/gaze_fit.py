"""The Methods of a fit to children's looks."""

from firstwords.agents.infants.gaze import Gaze
from firstwords.encoders.basics.describing import Circumstances
from firstwords.encoders.basics.notes import note, written
from firstwords.simulation.folders.fits import Fit
from firstwords.simulation.folders.record import GAZE
from firstwords.simulation.methods.accounts import Account
from firstwords.simulation.methods.corpus import left_out
from firstwords.simulation.methods.layout import Layout
from firstwords.simulation.methods.paper import Paper, advice
from firstwords.simulation.methods.sources import software

_CODING = (
    "Looks were taken every 50 ms. A trial was usable if the child looked at a picture for half of "
    "the time from 0.35 to 1.5 s after the word began. Sessions were grouped by study and by age."
)
_SUMMARIES = (
    "For each group we took the share of looks at the target, and the share still on the picture "
    "of the word's start, in each quarter of a second. We also took the variances of trials and "
    "of children, the trials lost, and the looks away."
)
_MODEL = note(
    "The model took every word as known, with evidence that rose to certainty over the word's "
    "first 0.3 s. Any setting that we did not choose or fit had been fitted to eight studies in "
    "Peekbank {@zettersten2023}."
)
_SEARCH = (
    "The free settings minimised the weighted squared error of those summaries, with the groups "
    "counting equally. A Sobol survey within the bounds gave {starts:#starting point} for a "
    "bounded least-squares search. The fit was repeated without each of {folds} folds, which held "
    "whole studies if there were that many, and otherwise whole sessions. The 95% intervals came "
    "from the Fisher information, widened by any further variance in a jackknife over the folds."
)


def of_gaze_fit(fit: Fit) -> Paper:
    record = fit.record
    design = record.scenario
    paper = Paper()
    paper.section("Data")
    paper.say([note("The looks came from {source}.", source=record.source)])
    paper.say([*(each.note for each in record.notes), *left_out(record.left_out), _CODING])
    if where := design.corpus["where"]:
        paper.say([note("We kept only the rows with {where}.", where=where)])
    if not record.synthetic:
        paper.say([advice("Cite your data, and say how they were collected.")])

    paper.section("Model")
    fitted = {name: f"fitted, between {written(own)}" for name, own in design.free[GAZE].items()}
    account = Account()
    account.describe(Gaze, Gaze, design.learners[GAZE] | fitted, Circumstances())
    account.sentences.append(_MODEL)
    Layout(paper, [{}], GAZE).write([[account]])

    paper.section("Fitting")
    paper.say([_SUMMARIES])
    paper.say([note(_SEARCH, starts=design.starts, folds=design.folds)])
    paper.section("Software")
    paper.say(software(record.versions, unused=["librosa", "scikit-learn", "mesa"]))
    return paper

"""A Methods section and its references, from what a folder records.

Each component declares its sentences and the labels of its options, beside its code. Then:

    accounts.py    picks those that apply in a study, as an `Account` of the component
    corpus.py, learners.py, schedules.py, probes.py    add what the record says of each
    layout.py      turns accounts into shared paragraphs and tables; sweeps.py, for what varied
    runs.py, fits.py    put the sections in order, in a `Paper`
"""

from firstwords.simulation.folders.fits import Fit
from firstwords.simulation.folders.ledger import Ledger
from firstwords.simulation.folders.results import Results
from firstwords.simulation.methods.fits import of_fit
from firstwords.simulation.methods.gaze_fit import of_gaze_fit
from firstwords.simulation.methods.paper import Paper
from firstwords.simulation.methods.runs import of_runs


def methods_of(stored: Results | Fit) -> Paper:
    if "methods" not in stored.memo:
        stored.memo["methods"] = _written(stored)
    return stored.memo["methods"]


def _written(stored: Results | Fit) -> Paper:
    if isinstance(stored, Results):
        return of_runs(stored)
    return of_gaze_fit(stored) if stored.record.is_of_looks else of_fit(stored)


def write_methods(stored: Results | Fit, ledger: Ledger) -> None:
    paper = methods_of(stored)
    bibtex = "\n".join(f"{work.bibtex}\n" for work in paper.works)
    ledger.write("methods.md", paper.markdown().encode())
    ledger.write("references.bib", bibtex.encode())

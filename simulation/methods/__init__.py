"""A Methods section and its references, from what a folder records.

Each component describes itself, beside its code. Here those accounts are put in order.
"""

from firstwords.simulation.folders.fits import Fit
from firstwords.simulation.folders.ledger import Ledger
from firstwords.simulation.folders.results import Results
from firstwords.simulation.methods.fits import of_fit
from firstwords.simulation.methods.paper import Paper
from firstwords.simulation.methods.runs import of_runs


def methods_of(stored: Results | Fit) -> Paper:
    if "methods" not in stored.memo:
        stored.memo["methods"] = of_runs(stored) if isinstance(stored, Results) else of_fit(stored)
    return stored.memo["methods"]


def write_methods(stored: Results | Fit, ledger: Ledger) -> None:
    paper = methods_of(stored)
    ledger.write("methods.md", paper.markdown().encode())
    ledger.write("references.bib", "\n".join(f"{x.bibtex}\n" for x in paper.works).encode())

"""Do the acoustic columns fall into one cluster a keyword, and the rest? (ACORNS, Figure 3)"""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any, Literal

import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from firstwords.agents.memory import Columns, Load
from firstwords.encoders.basics.describing import Label
from firstwords.simulation.probes.columns.concepts import ColumnProbe
from firstwords.simulation.probes.columns.kernels import cuts
from firstwords.simulation.probes.columns.tracking import Tracker, symmetric_kl, tracker_bytes
from firstwords.simulation.probes.probe import Measure, Moment, ProbeOptions, Situation
from firstwords.simulation.results.displays import Bespoke, MeasureTable
from firstwords.simulation.results.quantity import Quantity


def isolated(cluster: np.ndarray, owners: np.ndarray, keywords: int) -> float:
    """The share of the keywords whose columns are exactly one cluster."""
    own = [owners == keyword for keyword in np.unique(owners[owners >= 0])]
    return sum(np.array_equal(x, cluster == cluster[x.argmax()]) for x in own) / keywords


class Clusters(ColumnProbe):
    """Hierarchical clustering of the acoustic columns by symmetric KL, and its silhouettes."""

    about = (
        "It followed {@gubian2010:t}, and clustered the acoustic parts of the columns "
        "hierarchically, by symmetric Kullback–Leibler divergence. It judged the clusters by "
        "their silhouettes {@rousseeuw1987}."
    )
    needs_history = True
    usual_looks = "at up to about 50 evenly spaced checkpoints"
    measures = {
        "silhouette": Quantity("Silhouette", -1, 1),
        "best_silhouette": Quantity("Best silhouette", -1, 1),
        "keywords_isolated": Quantity("Share of keywords isolated", 0, 1),
        "clusters_match": Quantity("Clusters are the keyword columns", 0, 1),
    }
    title = "Clusters of acoustic columns"
    shows = (
        MeasureTable(
            {
                "silhouette": "silhouette",
                "best_silhouette": "best silhouette at any number",
                "keywords_isolated": "keywords isolated",
                "clusters_match": "replicates whose clusters are the keyword columns",
            },
            caption="At the end, with one cluster more than there are keywords. A keyword is "
            "isolated if its columns are exactly one cluster; the clusters are the keyword columns "
            "if all keywords are.",
        ),
        Bespoke("clusters"),
    )

    class Options(ProbeOptions):
        linkage: Annotated[Literal["average", "complete", "single"], Label("the linkage")] = (
            "average"
        )
        """How the distance between two clusters is taken. The paper does not say."""

    def __init__(self, options: Any, situation: Situation) -> None:
        super().__init__(options, situation)
        self._silhouettes: list[np.ndarray] = []
        self._last: dict[str, np.ndarray] = {}

    def usual_interval(self, total: int) -> int:
        return max(1, total // 48)

    def objection(self, memory: Any) -> str | None:
        if isinstance(memory, Columns) and len(memory.column_mass()) <= len(self.keywords) + 1:
            return f"has too few columns for {len(self.keywords) + 1} clusters"
        return super().objection(memory)

    def start(self, memory: Columns) -> None:
        self._tracker = Tracker.for_probe(self, memory)
        self._cross = self._tracker.K.T @ np.log(self._tracker.K)

    def look(self, memory: Columns, moment: Moment) -> Iterator[Measure]:
        _, before, after, _ = self._tracker.catch_up(memory, moment)
        self._cross += after.T @ np.log(after) - before.T @ np.log(before)
        distances = symmetric_kl(self._cross / self._tracker.totals[:, None])
        tree = hierarchy.linkage(squareform(distances, checks=False), self.options.linkage)
        silhouettes, clusters = cuts(distances, tree)
        owners, keywords = self.owners(memory, moment), len(self.keywords)
        share = isolated(clusters[keywords], owners, keywords)
        self._silhouettes.append(silhouettes)
        mass = memory.column_mass()
        self._last = {
            "distances": distances,
            "tree": tree,
            "owners": owners,
            "usage": mass / (mass.sum() or 1),
        }
        yield Measure("silhouette", silhouettes[keywords])
        yield Measure("best_silhouette", silhouettes.max())
        yield Measure("keywords_isolated", share)
        yield Measure("clusters_match", share == 1)

    def arrays(self) -> Mapping[str, Any]:
        if not self.situation.pictured:
            return {}
        return self._last | {
            "keywords": self.keywords,
            "checkpoints": [moment.checkpoint for moment in self.moments],
            "silhouettes": np.array(self._silhouettes, np.float32),
        }

    def bytes_needed(self, memory: Any, load: Load) -> int:
        columns = len(memory.column_mass())
        kept = len(self.moments) * (2000 + 12 * columns) + 60 * columns**2
        return tracker_bytes(memory, load) + self.owners_bytes(memory) + kept

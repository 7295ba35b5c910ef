"""What runs really said, from their own files. A caregiver may have left the plan."""

from collections.abc import Sequence

import numpy as np

from firstwords.encoders.basics.names import digest
from firstwords.simulation.folders.record import RunFacts
from firstwords.simulation.methods.point import AtPoint


def is_known(point: AtPoint) -> bool:
    return point.record.status == "finished"


def shares_off_script(point: AtPoint, runs: Sequence[RunFacts]) -> list[float]:
    """For each of these runs, which took turns, the share on which the script was left."""
    return [float(_turns(point, run, "reacted").mean()) for run in runs]


def numbers_of_keywords(point: AtPoint, runs: Sequence[RunFacts]) -> list[int]:
    """For each of these runs, which took turns, how many different keywords were said."""
    counts = []
    for run in runs:
        said = np.unique(_turns(point, run, "said")).tolist()
        counts.append(len({word for words in said for word in words.split("|") if word}))
    return counts


def _turns(point: AtPoint, run: RunFacts, column: str) -> np.ndarray:
    return point.results.file(run.key).arrays(f"turns/{column}")[""]


def with_the_same_utterances(point: AtPoint) -> list[list[str]]:
    """The schedules, in groups that said the same in every replicate, in whatever order."""
    runs: dict[str, list[RunFacts]] = {}
    for run in sorted(point.runs, key=lambda run: (run.replicate, run.learner)):
        if not run.yoked_to:
            runs.setdefault(run.schedule, []).append(run)

    # Only schedules of one size need have their files read.
    by_size: dict[tuple, list[str]] = {}
    for name, own in runs.items():
        by_size.setdefault(tuple((run.utterances, run.tokens) for run in own), []).append(name)

    groups: dict[tuple, list[str]] = {}
    for names in by_size.values():
        for name in names:
            said = tuple(_content(point, run) for run in runs[name]) if names[1:] else (name,)
            groups.setdefault(said, []).append(name)
    return list(groups.values())


def _content(point: AtPoint, run: RunFacts) -> tuple[str, str]:
    """The same for two runs only if they said each utterance equally often."""
    training = point.record.corpora[run.corpus].parts["train"]
    if run.utterances == run.distinct_utterances == training:
        return run.corpus, "each once"
    known = point.results.memo.setdefault("utterances said", {})
    if (run.corpus, run.stream) not in known:
        rows = point.results.file(run.key).arrays("order/rows")[""]
        known[run.corpus, run.stream] = digest(np.sort(rows))
    return run.corpus, known[run.corpus, run.stream]

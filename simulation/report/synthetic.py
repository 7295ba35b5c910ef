"""Saying that data are synthetic, of just those measures that rest on them."""

from collections.abc import Iterable

from firstwords.encoders.basics.notes import series
from firstwords.simulation.folders.record import FitRecord, RunRecord
from firstwords.simulation.results.quantity import uncapitalised


def stamp_of(record: RunRecord | FitRecord, probes: Iterable[str] | None = None) -> str:
    """What a figure says of its data, if any are synthetic.

    `probes` are those whose measures it shows. Where they are not known, it names every probe
    that has synthetic stimuli.
    """
    if isinstance(record, FitRecord):
        return record.source if record.synthetic else ""
    corpora = ", ".join(dict.fromkeys(census.name for census in record.corpora.values()))
    if all(census.synthetic for census in record.corpora.values()):
        return corpora
    with_stimuli = record.probes_with_synthetic_stimuli
    if probes is not None:
        with_stimuli = [name for name in dict.fromkeys(probes) if name in with_stimuli]
    if with_stimuli:
        return f"{corpora}, with synthetic stimuli in {series(with_stimuli, most=3)}"
    return corpora if record.has_synthetic_corpus else ""


def flag_of(record: RunRecord | FitRecord) -> str:
    """For the top of the page."""
    if isinstance(record, FitRecord):
        return "These results are on synthetic data." if record.synthetic else ""
    if record.has_synthetic_corpus:
        return "These results are on synthetic data."
    if probes := record.probes_with_synthetic_stimuli:
        return f"The measures of {series(probes)} rest on synthetic stimuli."
    return ""


def on_synthetic_data(sentence: str) -> str:
    """The sentence must start with a word of ours, since a user's name keeps its spelling."""
    return f"On synthetic data, {uncapitalised(sentence)}"


def with_its_data(sentences: list[str], record: RunRecord, probes: Iterable[str]) -> list[str]:
    """Sentences about the measures of these probes. They get quoted, so they must say it."""
    synthetic = [record.is_synthetic(probe) for probe in probes]
    if not sentences or not any(synthetic):
        return sentences
    first = on_synthetic_data(sentences[0])
    if not all(synthetic):
        first = f"Partly {uncapitalised(first)}"
    return [first, *sentences[1:]]

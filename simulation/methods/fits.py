"""The Methods of a folder that `fit` wrote."""

from collections.abc import Iterator

from firstwords.encoders.basics.describing import Facts, Sentences, Told
from firstwords.encoders.basics.notes import Note, note, series, span, written
from firstwords.simulation.folders.fits import Fit
from firstwords.simulation.folders.losses import LEAST_LIKELY, LIKELIHOOD, PARTICLES
from firstwords.simulation.folders.record import FitDesign, Simulations
from firstwords.simulation.methods.paper import Paper, account, left_out, published
from firstwords.simulation.scenario.components import built_in
from firstwords.simulation.schedules.account import describe_where
from firstwords.simulation.statistics.remarks import provenance
from firstwords.simulation.summaries import ranking

_CHOICE = {"exponent": "the exponent", "lapse": "the lapse rate"}


def of_fit(fit: Fit) -> Paper:
    paper, design = Paper(), fit.record.scenario
    told = Told(dict(design))
    paper.section("Data")
    paper.say(told.filled(_data(fit, told)))
    paper.section("Learners")
    for name in design.learners:
        paper.say(_learner(design, name))
    paper.section("Choice rule")
    paper.say(_choice(design))
    paper.section("Fitting")
    paper.say(told.filled(_search(fit)))
    paper.section("Comparing the learners")
    paper.say(told.filled(_comparison(fit)))
    paper.software(fit.record.versions, ("librosa", "scikit-learn", "mesa"))
    return paper


def _data(fit: Fit, o: Told) -> Sentences:
    record, people = fit.record, fit.observed.filter(["participants"]).dropna().to_numpy().ravel()
    yield note(
        "Learners were fitted to {amount} of cross-situational word learning"
        + (", each based on {people:#participant}." if len(people) else "."),
        amount=ranking.amount(fit.observed, fit.loss == LIKELIHOOD),
        people=span(people.tolist() or [0]),
    )
    if fit.loss == LIKELIHOOD:
        yield "Each answer was scored by its likelihood, given that person's earlier answers."
        if (fit.observed["split"] == "train").any():
            yield "On a training trial, a learner answered once it had learned from that trial."
        yield note("No answer counted as less likely than {least}.", least=LEAST_LIKELY)
    if record.synthetic:
        for study in o.published:
            yield from published(study, "These were the published means of {title}.")
    else:
        corpus = {"where": {}} | o.corpus
        yield from account(
            "corpus", corpus, Facts(), "The reader", "where", "save_columns", "results"
        )
        yield from describe_where(Told(corpus))
        if o.alternatives:
            yield "Where a test named no foils, it was averaged over every possible set of them."
    yield from (x.note for x in record.notes if x.note.what == "data")
    yield from left_out(record.left_out)


def _fitted(bounds: dict[str, tuple[float, float]], terms: dict[str, str]) -> Iterator[Note]:
    for key, (low, high) in bounds.items():
        wording = "We fitted {what}, between {low} and {high}."
        yield note(wording, what=terms.get(key, f"“{key}”"), low=low, high=high)


def _learner(design: FitDesign, name: str) -> Sentences:
    options = design.learners[name]
    free = {key: x for key, x in design.free[name].items() if not key.startswith("choice.")}
    kind = built_in("learners", options["kind"])
    # Where its own account needs a free value, it gets the range.
    options = options | {key: span(bounds) for key, bounds in free.items()}
    yield from account(
        "learners", options, Facts(), f"The learner “{name}”", *free, "tuned", "fitted_to", "choice"
    )
    yield from _fitted(free, kind.all_terms() if kind else {})
    refitted = {
        "choice": {
            k: x
            for k, x in options.get("choice", {}).items()
            if f"choice.{k}" not in design.free[name]
        }
    }
    yield from provenance("learners", name, {name: options | refitted})


def _choice(design: FitDesign) -> Sentences:
    yield (
        "A learner chose among the alternatives in proportion to their positive scores raised to "
        "an exponent, except on lapses, when it guessed."
    )
    first = next(iter(design.free.values()))
    free = {key: first[f"choice.{key}"] for key in _CHOICE if f"choice.{key}" in first}
    own = {name: x["choice"] for name, x in design.learners.items() if "choice" in x}
    others = [name for name in design.learners if name not in own]
    for who, rule in [(others, design.choice), *(([name], x) for name, x in own.items())]:
        fixed = {_CHOICE[key]: written(x) for key, x in rule.items() if key not in free}
        if who and fixed:
            values = series([f"{term} was {x}" for term, x in fixed.items()])
            yield note("For {who:q}, {values}.", who=who, values=values)
    yield from _fitted(free, _CHOICE)


def _search(fit: Fit) -> Sentences:
    record, design = fit.record, fit.record.scenario
    if any(design.free.values()):
        yield note(
            "Each learner's free parameters, including any of the choice rule, were chosen to "
            "minimise the summed {loss}. A Sobol survey within the bounds (on a log scale where "
            "these were positive and at least twentyfold apart) gave {starts:#starting point} for "
            "a bounded least-squares search. Where that could not be trusted to end at the "
            "optimum, a Nelder–Mead search went on from the best result.",
            loss=fit.loss.name, starts=design.starts,
        )  # fmt: skip
        if fit.parameters["ci_low"].notna().any():
            yield "The 95% intervals of the fitted values came from the Fisher information" + (
                ", widened by any further variance in a jackknife over the folds."
                if design.folds
                else ", and so assume that the model is true."
            )
    else:
        yield "No parameter was free."
    for name, drawn in record.simulations.items():
        yield from _simulations(fit, name, drawn, searched=bool(design.free[name]))
    if failures := sum(x.failures for x in record.effort.values()):
        yield f"Settings at which a learner failed ({failures:,} in all) counted as the worst fit."
    if design.each_participant:
        wording = (
            "The learners were also fitted to each of {n:#participant}, with nothing held out."
        )
        yield note(wording, n=fit.participants["participant"].nunique())
        yield from filter(None, [ranking.clearly_best(fit)])
    yield f"All randomness followed from the seed {design.seed}."


def _simulations(fit: Fit, name: str, drawn: Simulations, searched: bool) -> Iterator[Note]:
    replicates = fit.record.scenario.replicates
    if fit.loss == LIKELIHOOD:
        wording = (
            "For {name:q}, which learned stochastically, likelihoods came from particle filters "
            "with at least {fewest} particles in all for each person"
            + (", and {search} during the search." if searched else ".")
            + " Where too few particles agreed with all of a person's test answers, only those "
            "to the same word were taken as evidence."
        )
    else:
        wording = (
            "For {name:q}, which learned stochastically, predictions were means over at least "
            "{fewest} simulated participants in each condition"
            + (", and over at least {replicates} during the search." if searched else ".")
        )
        if searched and drawn.noise is not None:
            wording += " The search's error was corrected for the variance of those means."
    if drawn.noise is not None:
        if searched:
            wording += (
                " For any well-determined values, a last Newton step was tried on further "
                "simulations, and kept unless it fitted clearly worse."
            )
        wording += " Simulation noise was estimated to move its {loss} by {noise} at most."
    yield note(
        wording, name=name, fewest=drawn.fewest, replicates=replicates, loss=fit.loss.name,
        search=PARTICLES * replicates, noise=float(f"{drawn.noise or 0:.2g}"),
    )  # fmt: skip


def _comparison(fit: Fit) -> Sentences:
    folds, guesses = fit.record.scenario.folds, fit.loss == LIKELIHOOD
    if folds:
        yield note(
            "Learners were compared by {folds}-fold cross-validation. Whole {unit}s were dealt "
            "into the folds in their order, and each fold was predicted with parameters fitted to "
            "the others. Each learner's summed {loss}, and its paired difference from the least, "
            "were given 95% t intervals over {unit}s, with no correction for multiple comparisons.",
            folds=folds, unit=fit.record.unit, loss=fit.loss.name,
        )  # fmt: skip
    else:
        yield "Nothing was held out."
    mean = "the mean of the other folds" if folds else "the mean"
    yield f"The baseline {'guessed at random' if guesses else f'predicted {mean}'}."
    if fit.noise_floor is not None:
        yield "The noise floor was the error expected from binomial sampling alone."

"""The Methods of a folder that `fit` wrote."""

from collections.abc import Iterator

from firstwords.encoders.basics.describing import Facts, Sentences, Told
from firstwords.encoders.basics.notes import Note, note, series, span, written
from firstwords.simulation.folders.fits import BASELINE, MORE_REPLICATES, Fit
from firstwords.simulation.folders.record import FitDesign
from firstwords.simulation.methods.paper import Paper, account, left_out, published
from firstwords.simulation.scenario.components import built_in
from firstwords.simulation.schedules.account import describe_where
from firstwords.simulation.statistics.remarks import provenance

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
    record, shares = fit.record, fit.predictions[fit.predictions["learner"] == BASELINE]
    people = shares["participants"].dropna().tolist()
    yield note(
        "Learners were fitted to {shares:#proportion} correct from {conditions:#condition} of "
        "cross-situational word learning"
        + (", each based on {people:#participant}." if people else "."),
        shares=len(shares), conditions=shares["condition"].nunique(), people=span(people or [0]),
    )  # fmt: skip
    if record.synthetic:
        for study in o.published:
            yield from published(study, "These were the published means of {title}.")
    else:
        corpus = {"where": {}} | o.corpus
        yield from account("corpus", corpus, Facts(), "The reader", "where", "save_columns")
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
    if free := any(design.free.values()):
        yield (
            "Each learner's free parameters, including any of the choice rule, were chosen to "
            "minimise the summed squared error between its predictions and the observed "
            "proportions. A Sobol survey within the bounds (on a log scale where these were "
            "positive and at least twentyfold apart) gave {starts:#starting point} for a bounded "
            "least-squares search. Where the error moved in steps or was flat, a Nelder–Mead "
            "search went on from the best result."
        )
    else:
        yield "No parameter was free."
    if record.stochastic:
        yield note(
            "For {who:q}, which learned stochastically, predictions were means over at least "
            "{many} simulated participants in each condition"
            + (", and over at least {few} during the search." if free else "."),
            who=record.stochastic, many=MORE_REPLICATES * design.replicates, few=design.replicates,
        )  # fmt: skip
    if failures := sum(x.failures for x in record.effort.values()):
        yield f"Settings at which a learner failed ({failures:,} in all) counted as the worst fit."
    if design.each_participant:
        wording = (
            "The learners were also fitted to each of {n:#participant}, with nothing held out."
        )
        yield note(wording, n=fit.participants["participant"].nunique())
    yield f"All randomness followed from the seed {design.seed}."


def _comparison(fit: Fit) -> Sentences:
    if fit.record.scenario.folds:
        yield (
            "Learners were compared by {folds}-fold cross-validation. Whole conditions were dealt "
            "into the folds in their order, and each fold was predicted with parameters fitted to "
            "the others. The baseline predicted the mean of the other folds. Summed squared "
            "errors, and their paired differences from the best learner's, were given 95% t "
            "intervals over conditions, with no correction for multiple comparisons."
        )
    else:
        yield "Nothing was held out, so errors were the fit's own. The baseline was the mean."
    if fit.noise_floor is not None:
        yield "The noise floor was the error expected from binomial sampling alone."

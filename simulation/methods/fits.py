"""The Methods of a folder that `fit` wrote, section by section."""

from collections.abc import Mapping

import pandas as pd

from firstwords.encoders.basics.describing import Circumstances, Label, Sentences
from firstwords.encoders.basics.notes import note, span, written
from firstwords.simulation.folders.fits import Fit
from firstwords.simulation.folders.losses import LEAST_LIKELY, LIKELIHOOD, PARTICLES
from firstwords.simulation.folders.record import FitDesign, FitRecord
from firstwords.simulation.methods.accounts import Account
from firstwords.simulation.methods.corpus import left_out
from firstwords.simulation.methods.layout import Layout
from firstwords.simulation.methods.learners import extras_of
from firstwords.simulation.methods.paper import Paper, Table
from firstwords.simulation.methods.sources import published, software
from firstwords.simulation.statistics.numbers import number
from firstwords.simulation.summaries import ranking
from firstwords.simulation.summaries.provenance import provenance

_NO_SWEEP = [dict[str, str]()]
_CHOICE = "choice."  # starts the name of a free parameter of the choice rule
_RULE = {"exponent": "Exponent", "lapse": "Lapse rate"}


def of_fit(fit: Fit) -> Paper:
    record = fit.record
    paper = Paper()

    paper.section("Data")
    paper.say(_scoring(fit))
    Layout(paper, _NO_SWEEP, "corpus").write([[_data(record)]])

    paper.section("Learners")
    accounts = [_learner(record, name) for name in record.scenario.learners]
    Layout(paper, _NO_SWEEP, "learner").write([accounts])

    paper.section("Choice rule")
    paper.say(
        [
            "A learner chose among the alternatives in proportion to their positive scores raised "
            "to an exponent, except on lapses, when it guessed."
        ]
    )
    paper.say(_choice_rules(record.scenario))

    paper.section("Fitting")
    paper.say(_search(fit))
    accounts = [_simulations(fit, name) for name in record.simulations]
    Layout(paper, _NO_SWEEP, "learner", caption="Simulations of the stochastic learners.").write(
        [accounts]
    )

    paper.section("Comparing the learners")
    paper.say(_comparison(fit))

    paper.section("Software")
    paper.say(software(record.versions, unused=["librosa", "scikit-learn", "mesa"]))
    return paper


def _scoring(fit: Fit) -> Sentences:
    wording = "Learners were fitted to {amount} of cross-situational word learning"
    people = fit.observed.filter(["participants"]).dropna().to_numpy().ravel().tolist()
    if people:
        wording += ", each based on {people:#participant}"
    amount = ranking.amount(fit.observed, fit.loss == LIKELIHOOD)
    yield note(wording + ".", amount=amount, people=span(people or [0]))
    if fit.loss == LIKELIHOOD:
        yield "Each answer was scored by its likelihood, given that person's earlier answers."
        if (fit.observed["split"] == "train").any():
            yield "On a training trial, a learner answered once it had learned from that trial."
        yield note("No answer counted as less likely than {least}.", least=LEAST_LIKELY)


def _data(record: FitRecord) -> Account:
    design = record.scenario
    account = Account()
    if record.synthetic:
        for study in design.published:
            account.sentences += published(study, "The data were the published means of {title}.")
    else:
        # A fit takes its tests from the file, and the first paragraph says what it predicted.
        skip = ["split", "save_columns", "results"]
        account.describe_component(record, "corpus", design.corpus, Circumstances(), skip)
        if design.alternatives:
            account.say(
                "Where a test named no foils, it was averaged over every possible set of them."
            )
    account.sentences += [each.note for each in record.notes if each.note.what == "data"]
    account.sentences += left_out(record.left_out)
    return account


def _fitted(bounds: tuple[float, float]) -> str:
    return f"fitted, between {written(bounds)}"


def _learner(record: FitRecord, name: str) -> Account:
    options = record.scenario.learners[name]
    free = record.scenario.free[name]
    fitted = {key: _fitted(bounds) for key, bounds in free.items() if not key.startswith(_CHOICE)}
    options = options | fitted
    account = Account(name)
    account.describe_component(
        record, "learners", options, Circumstances(), extras_of(record, options)
    )
    # What was fitted again here no longer has the value of an earlier fit.
    rule = options.get("choice", {})
    fixed = {key: value for key, value in rule.items() if _CHOICE + key not in free}
    account.sentences += provenance("learners", name, options | {"choice": fixed})
    return account


def _choice_rules(design: FitDesign) -> Table:
    """A row for the learners that share a rule."""
    learners: dict[tuple[str, ...], list[str]] = {}
    for name, options in design.learners.items():
        rule = design.choice | options.get("choice", {})
        cells = tuple(_rule_cell(key, rule, design.free[name]) for key in _RULE)
        learners.setdefault(cells, []).append(name)
    rows = [[written(names), *cells] for cells, names in learners.items()]
    return Table("The choice rule.", pd.DataFrame(rows, columns=["Learner", *_RULE.values()]))


def _rule_cell(key: str, rule: Mapping[str, float], free: Mapping[str, tuple[float, float]]) -> str:
    return _fitted(free[_CHOICE + key]) if _CHOICE + key in free else written(rule[key])


def _search(fit: Fit) -> Sentences:
    design = fit.record.scenario
    if any(design.free.values()):
        yield note(
            "Each learner's free parameters, including any of the choice rule, were chosen to "
            "minimise the summed {loss}. A Sobol survey within the bounds (on a log scale where "
            "these were positive and at least twentyfold apart) gave {starts:#starting point} for "
            "a bounded least-squares search. Where that could not be trusted to end at the "
            "optimum, a Nelder–Mead search went on from the best result.",
            loss=fit.loss.name,
            starts=design.starts,
        )
        if fit.parameters["ci_low"].notna().any():
            wording = "The 95% intervals of the fitted values came from the Fisher information, "
            if design.folds:
                yield wording + "widened by any further variance in a jackknife over the folds."
            else:
                yield wording + "and so assume that the model is true."
    else:
        yield "No parameter was free."
    if failures := sum(effort.failures for effort in fit.record.effort.values()):
        wording = "Settings at which a learner failed ({failures} in all) counted as the worst fit."
        yield note(wording, failures=failures)
    if design.each_participant:
        yield note(
            "The learners were also fitted to each of {people:#participant}, with nothing held "
            "out.",
            people=fit.participants["participant"].nunique(),
        )
        yield from filter(None, [ranking.clearly_best(fit)])
    yield f"All randomness followed from the seed {design.seed}."


def _simulations(fit: Fit, name: str) -> Account:
    """Of a learner that learned stochastically."""
    design = fit.record.scenario
    drawn = fit.record.simulations[name]
    searched = bool(design.free[name])
    account = Account(name)
    if fit.loss == LIKELIHOOD:
        account.say(
            "It learned stochastically, so its likelihoods came from particle filters. Where too "
            "few particles agreed with all of a person's test answers, only those to the same "
            "word were taken as evidence."
        )
        account.add(Label("the least number of particles", unit="for each person"), drawn.fewest)
        if searched:
            account.add(Label("the number during the search"), PARTICLES * design.replicates)
    else:
        account.say(
            "It learned stochastically, so its predictions were means over simulated participants."
        )
        label = Label("the least number of simulated participants", unit="in each condition")
        account.add(label, drawn.fewest)
        if searched:
            account.add(Label("the number during the search"), design.replicates)
        if searched and drawn.noise is not None:
            account.say("The search's error was corrected for the variance of those means.")
    if drawn.noise is not None:
        if searched:
            account.say(
                "For any well-determined values, a last Newton step was tried on further "
                "simulations, and kept unless it fitted clearly worse."
            )
        label = Label(f"the most that simulation noise was estimated to move the {fit.loss.name}")
        account.add(label, number(drawn.noise))
    return account


def _comparison(fit: Fit) -> Sentences:
    folds = fit.record.scenario.folds
    if folds:
        yield note(
            "Learners were compared by {folds}-fold cross-validation. Whole {unit}s were dealt "
            "into the folds in their order, and each fold was predicted with parameters fitted to "
            "the others. Each learner's summed {loss}, and its paired difference from the least, "
            "were given 95% t intervals over {unit}s, with no correction for multiple comparisons.",
            folds=folds,
            unit=fit.record.unit,
            loss=fit.loss.name,
        )
    else:
        yield "Nothing was held out."
    if fit.loss == LIKELIHOOD:
        yield "The baseline guessed at random."
    elif folds:
        yield "The baseline predicted the mean of the other folds."
    else:
        yield "The baseline predicted the mean."
    if fit.noise_floor is not None:
        yield "The noise floor was the error expected from binomial sampling alone."

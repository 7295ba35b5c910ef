"""Which settings were fitted, or chosen by looking at data."""

from firstwords.encoders.basics.notes import Note, note
from firstwords.simulation.folders.record import Options
from firstwords.simulation.scenario.components import built_in


def provenance(family: str, name: str, options: Options) -> list[Note]:
    """Of the learner or probe with this name and these recorded options."""
    said = []
    kind = built_in(family, options["kind"])
    if kind and kind.tuned:
        said.append(note(f"The defaults of {{kind}} {kind.tuned}.", kind=options["kind"]))
    if family != "learners":
        return said
    # A user's own memory may have options of these names, with other types.
    if isinstance(how := options.get("tuned"), str):
        said.append(note("The settings of {learner} were chosen {how}.", learner=name, how=how))
    if isinstance(options.get("fitted_to"), dict):
        said += _fitted(name, options)
    return said


def _fitted(name: str, options: Options) -> list[Note]:
    data = options["fitted_to"]["data"]
    fitted = options["fitted_to"]["values"]
    if not fitted:
        wording = "The settings of {learner} come from a fit to {data}."
        return [note(wording, learner=name, data=data)]
    rule = {f"choice.{key}": value for key, value in options.get("choice", {}).items()}
    now = options | rule
    # A value that has been changed since is no longer the fitted one.
    kept = [key for key, value in fitted.items() if now.get(key) == value]
    wording = "For {learner}, the values of {options} were fitted to {data}."
    return [note(wording, learner=name, options=kept, data=data)] if kept else []

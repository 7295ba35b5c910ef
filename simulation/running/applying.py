"""Which swept and varied settings apply to a run. One that does not makes no further runs."""

from firstwords.simulation.scenario.point import Point
from firstwords.simulation.scenario.scenario import Scenario


def levels_at(
    scenario: Scenario, settings: list[str], point: Point, learner: str, schedule: str
) -> dict[str, str]:
    """The run's level of each swept setting, or ""."""

    def applies(name: str) -> bool:
        return any(
            _reaches(point, x, learner, schedule) for x in scenario.swept.get(name) or [name]
        )

    return {name: point.labels.get(name, "") if applies(name) else "" for name in settings}


def draws_of(scenario: Scenario, point: Point, learner: str, schedule: str) -> dict[str, float]:
    """A trend over a draw that had no effect would pass for a null result."""

    def applies(key: str) -> bool:
        return _reaches(point, key, learner, schedule) and not _overridden(point, key, schedule)

    return {name: x for name, x in point.drawn.items() if any(map(applies, scenario.swept[name]))}


def _reaches(point: Point, key: str, learner: str, schedule: str) -> bool:
    """Unless it is a key of another learner, or of a schedule that this run never consults."""
    used = [schedule, *(name for x in point.probes.values() for name in x.options.other_schedules)]
    used += [
        y for name, x in point.spec.schedules.items() if name in used for y in x.other_schedules
    ]
    used += point.spec.matched if set(used) & set(point.spec.matched) else []
    own: dict[str, list] = {
        "learners": [learner, point.extras[learner].words_from],
        "schedules": used,
    }
    section, *names = key.split(".")
    return section not in own or not names or names[0] in own[section]


def _overridden(point: Point, key: str, schedule: str) -> bool:
    """Whether the schedule, or each of its stages, has a value of its own in this key's place."""
    schedule = [*point.spec.schedules[schedule].other_schedules, schedule][0]
    said, (owner, _, name) = point.spec.schedules[schedule], key.rpartition(".")
    if owner == "visual":
        return all(getattr(part, name, None) is not None for part in said.inputs)
    staged = owner == f"schedules.{schedule}" and bool(said.stages)
    return staged and all(name in stage.model_fields_set for stage in said.stages)

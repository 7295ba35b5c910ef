"""The page's menus, and the run that a choice in them names."""

from collections.abc import Mapping

from firstwords.simulation.running.plan import Plan, Planned


def menus_of(plan: Plan) -> dict[str, list[str]]:
    """The levels of all that tells one run from another."""
    menus: dict[str, dict[str, None]] = {name: {} for name in levels_of(plan.runs[0])}
    for planned in plan.runs:
        for name, level in levels_of(planned).items():
            if level:
                menus[name][level] = None
    return {name: list(levels) for name, levels in menus.items() if levels}


def levels_of(planned: Planned) -> dict[str, str]:
    """A setting of another learner or schedule does not apply, and has the level ""."""
    run = planned.run
    return {
        "learner": run.learner,
        "schedule": run.schedule,
        **run.settings,
        "replicate": str(run.replicate),
    }


def find(plan: Plan, chosen: Mapping[str, str]) -> Planned:
    """The run that fits the choices. If none fits all, the earlier menus count for more."""

    def fits(planned: Planned) -> list[bool]:
        levels = levels_of(planned)
        return [level in (chosen.get(name, level), "") for name, level in levels.items()]

    return max(plan.runs, key=fits)

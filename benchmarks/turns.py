"""What taking turns costs: a run with a caregiver that reacts, against a scripted one."""

import time

from threadpoolctl import threadpool_limits

from firstwords.simulation import simulate

CAREGIVERS = {"scripted": None, "repeat-errors": "repeat-errors", "scaffold": "scaffold"}


def seconds(learner: str, caregiver: str | None, every: int | None) -> float:
    scenario = {
        "replicates": 1,
        "corpus": {"kind": "synthetic-speech"},
        "learners": {learner: {}},
        "schedules": {"s": {"utterances": 240, "repeat": True, "caregiver": caregiver}},
        "probes": [{"kind": "accuracy", "every": every}],
    }
    simulation = simulate(scenario)
    simulation.caregiver.script.encodings[0].all_counted  # noqa: B018 (shared by all runs)
    start = time.process_time()
    simulation.advance()
    return time.process_time() - start


def main() -> None:
    print("| Learner | Looks | Scripted | " + " | ".join(list(CAREGIVERS)[1:]) + " |")
    for learner in ("nmf", "delta", "ri", "kalman"):
        for every in (20, None):
            plain, *others = (
                min(seconds(learner, kind, every) for _ in range(2)) for kind in CAREGIVERS.values()
            )
            ratios = " | ".join(f"{x / plain:.1f} times" for x in others)
            print(
                f"| `{learner}` | {240 // (every or 240)} | {plain:.2f} s | {ratios} |", flush=True
            )


if __name__ == "__main__":
    with threadpool_limits(1):
        main()

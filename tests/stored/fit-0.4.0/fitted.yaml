# Fitted learners, each with its choice rule
description: The learners of scenario, as fitted to synthetic-trials.csv.
corpus: {kind: trials, path: synthetic-trials.csv}
learners:
  tally:
    kind: tally
    forgetting: 0.12278316576063508
    choice: {exponent: 1, lapse: 0.0}
    fitted_to:
      data: synthetic-trials.csv
      values: {choice.lapse: 0.0, forgetting: 0.12278316576063508}
schedules:
  trials: {order: corpus}
probes:
- {kind: forced-choice, alternatives: all}

# What was run. To run it again: firstwords run THIS_FOLDER --out NEW_FOLDER
description: A visit to the lab, on synthetic text.
replicates: 4
corpus: {path: synthetic-home.csv}
visual: {code: table, table: inputs/features.csv}
learners:
  delta: {}
schedules:
  home: {order: shuffled}
probes:
- {kind: looking, stimuli: inputs/stimuli.xlsx}
hypotheses:
- measure: looking
  compare:
    group: [taught, other]

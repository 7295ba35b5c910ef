# Fitted learners, each with its choice rule
description: The learners of synthetic, as fitted to /data/study/synthetic-trials.csv.
learners:
  tally: {kind: tally, forgetting: 0.12278316570366701}
  guesser: {kind: propose-but-verify}
probes:
- kind: forced-choice
  name: 1-tally
  learners: [tally]
  alternatives: all
  rule: proportional
  exponent: 1
  lapse: 0.0
- kind: forced-choice
  name: 2-guesser
  learners: [guesser]
  alternatives: all
  rule: proportional
  exponent: 1
  lapse: 0.16477585240834378
schedules:
  trials: {order: corpus}
corpus: {kind: trials, path: /data/study/synthetic-trials.csv}

# The ISA paper's 2 x 2 x 2 grid of settings, beside RI (needs --corpus PATH)
description: Dimensions, impact and km crossed. Choose on the dev half of the words; report the test half.
replicates: 10

corpus: {kind: chat}

learners:
  isa: {kind: isa}
  ri:  {kind: ri}       # the sweep names only isa, so this runs once in each replicate

schedules:
  chronological: {order: corpus}

sweep:
  learners.isa.dimensions: [1800, 2400]
  learners.isa.impact: [0.003, 0.009]
  learners.isa.km: [20, 100]

probes:
  - {kind: categories, name: dev, split: dev, unit: tokens}
  - {kind: categories, name: test, split: test, unit: tokens}

# One row for each setting of ISA, with Holm's correction over the eight.
hypotheses:
  - {name: Nouns, probe: test, measure: ap, group: nouns, compare: {learner: [isa, ri]}}

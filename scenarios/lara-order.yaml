# Does the order of the transcripts change what ISA learns? (needs --corpus PATH)
#
# The ISA paper's open question. Whole transcripts move, so every word keeps its contexts.
description: The same transcripts in three orders. RI only adds, so it is the order-blind control.
replicates: 10

corpus: {kind: chat}

learners:
  isa: {kind: isa}
  ri:  {kind: ri}

schedules:
  chronological: {order: corpus}
  reversed:      {order: reversed, unit: transcript}
  shuffled:      {order: shuffled, unit: transcript}

probes:
  - {kind: categories, unit: tokens, every: 50000}

hypotheses:
  - {name: Reversed, measure: ap, group: nouns, compare: {schedule: [chronological, reversed]}, margin: 0.02}
  - {name: Shuffled, measure: ap, group: nouns, compare: {schedule: [chronological, shuffled]}, margin: 0.02}

# Each paper's memory on both papers' tasks, on one stream of synthetic text
#
# For real transcripts, add --corpus PATH.
description: NMF, ISA and RI hear the same text, and answer both the keyword and the category probe.
replicates: 5

corpus:
  kind: synthetic-text
  tokens: 60000
  # When the caregiver says one of these, it is also in view.
  keywords: [dog, cat, ball, cup, apple, shoe, book, baby, hand, bed]
  mask: test              # at test the word itself is hidden, or the task would be trivial
  split: {share: 0.2}

visual: {distractors: 1}  # one other keyword is in view too

learners:
  nmf: {kind: nmf}
  isa: {kind: isa}
  ri:  {kind: ri}

schedules:
  chronological: {order: corpus}

probes:
  - {kind: accuracy, unit: tokens, at: [2500, 5000, 10000, 20000, 40000, 80000, 160000]}
  - {kind: categories, unit: tokens, at: [2500, 5000, 10000, 20000, 40000, 80000, 160000]}

hypotheses:
  - {name: Keywords, measure: accuracy, compare: {learner: [nmf, isa]}}
  - {name: Noun categories, measure: ap, group: nouns, compare: {learner: [nmf, isa]}}

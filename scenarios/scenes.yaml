# Which words name the toys in view? (synthetic scenes)
#
# For real ones: --corpus scenes.csv --set probes.lexicon.gold=gold.csv
description: Learners build a lexicon from talk in which few words name anything.
replicates: 10
redraw: true    # each replicate generates its own scenes

corpus: {kind: synthetic-scenes, in_view: 10}    # cues matter most in a cluttered room

learners:
  contingency:  {kind: contingency}
  without cues: {kind: contingency, cues: []}
  kachergis:    {kind: kachergis}
  pursuit:      {kind: pursuit}
  fazly:        {kind: fazly}
  competition:  {kind: competition}

schedules:
  as said: {order: corpus}

probes:
  - {kind: lexicon}
  - {kind: cue-trust, learners: contingency}

hypotheses:
  - {name: Social cues, measure: recall, compare: {learner: [contingency, without cues]}}
  - {name: Contingency, measure: recall, compare: {learner: [without cues, kachergis]}}

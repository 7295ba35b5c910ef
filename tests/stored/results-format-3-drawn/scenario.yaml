# What was run. To run it again: firstwords run THIS_FOLDER --out NEW_FOLDER
description: Synthetic scenes, with a drawn setting.
replicates: 4
corpus: {kind: synthetic-scenes, utterances: 80}
learners:
  contingency: {}
schedules:
  home: {order: corpus}
vary:
  visual.wrong:
    uniform: [0, 0.5]
probes:
- {kind: lexicon}
hypotheses:
- {measure: recall, trend: visual.wrong}

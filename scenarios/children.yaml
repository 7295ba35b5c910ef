# How children differ, when each has its own home and memory (synthetic trials)
#
# For real speech: --corpus PATH --set learners.child.kind=delta, with a range of utterances that fits.
description: Each child hears its own amount of talk, sees the wrong things more or less often, and forgets at its own rate.
replicates: 200    # one for each child

corpus: {kind: trials, words: 150, per_trial: 2, repetitions: 12}

learners:
  child: {kind: kachergis}

schedules:
  home: {order: mixed}

vary:
  schedules.home.utterances: {uniform: [100, 800]}
  visual.wrong: {uniform: [0, 0.5]}
  learners.child.forgetting: {uniform: [0, 0.01]}

probes:
  - {kind: vocabulary, at: [10], every: 50}

hypotheses:
  - {name: More talk, measure: words_known, trend: schedules.home.utterances}
  - {name: Misleading scenes, measure: words_known, trend: visual.wrong}
  - {name: Forgetting, measure: words_known, trend: learners.child.forgetting}

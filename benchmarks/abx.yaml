# ABX on real speech as codebooks grow, for docs/findings/sound-alone.md (needs --corpus)
description: A learner hears up to 480 utterances, and is tested on held-out ones.
replicates: 10
corpus: {kind: recordings}
learners: {nmf: {}}
schedules: {mixed: {order: mixed, utterances: 480, shorten: true}}
probes:
  - {kind: discrimination, name: codes, at: [1, 10, 100]}
  - {kind: discrimination, name: columns, level: memory, at: [1, 10, 100]}

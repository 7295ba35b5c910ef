# One training speaker against three, tested on an unheard one (synthetic speech)
description: With equal input, do three talkers prepare a learner for a new one better than one does?
# Four test speakers times three single talkers: twelve replicates give every pair once.
replicates: 12

corpus:
  kind: synthetic-speech
  split: {rotate: 1}      # one speaker is only tested

learners:
  nmf: {kind: nmf}

schedules:
  one:   {order: mixed, talkers: 1, utterances: 120}
  three: {order: mixed, talkers: 3, utterances: 120}

probes:
  - {kind: accuracy, every: 10}

# `test-only` is the rotating speaker.
hypotheses:
  - {name: The new speaker, group: test-only, compare: {schedule: [three, one]}}

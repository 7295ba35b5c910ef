# A new talker of the same or the other sex, after Houston and Jusczyk (synthetic speech)
#
# For your own recordings, the manifest needs a `sex` column and two talkers of each sex.
description: Learn from one talker; then hear that talker, a new one of the same sex, and one of the other.
published: houston-jusczyk-2000
replicates: 16            # each of the eight talkers is the familiar one twice

corpus:
  kind: synthetic-speech
  speakers: 8
  train: 6
  split: {rotate: all-but-one}   # the others are only tested

learners:
  nmf:    {kind: nmf}
  delta:  {kind: delta}
  kalman: {kind: kalman}

schedules:
  one talker: {order: mixed, utterances: 60, shorten: true}

# An infant tells a familiar word from a new one, so the learners choose between two.
probes:
  - {kind: forced-choice, alternatives: 2}

hypotheses:
  - {name: Same sex against other sex, compare: {group: ["new, same sex", "new, other sex"]}}

# The ACORNS word-learning experiment, on synthetic speech or your own recordings
#
# Gubian, Bergmann and Boves: does it matter whether four speakers take turns or are mixed?
# For your own data, add --corpus PATH. docs/reference.md lists every key.
description: An NMF learner hears keywords in sentences, with the speakers mixed or in blocks.
seed: 1
replicates: 10          # each with its own order and initial memory

# Four voices, ten keywords: 480 sentences to learn from and 120 held out. For a manifest:
#   corpus: {kind: recordings, path: my-study/utterances.csv}
corpus: {kind: synthetic-speech}

# Sound becomes codes, and an utterance becomes its counts of codes that are 2 and 5 frames apart.
# As in the paper, the codebooks are fitted beforehand. Without that key, each learner grows its own.
encoder: {kind: hac, codebooks: [150, 150, 100], lags: [2, 5], codebooks_from: corpus}

learners:
  nmf: {kind: nmf}      # 70 columns, as in the paper; more if there are over 35 keywords

# Both schedules say the same utterances. `shorten` lets a smaller corpus say all that it has.
schedules:
  mixed:   {order: mixed, utterances: 480, shorten: true}
  blocked: {order: blocked, by: speaker, utterances: 480, shorten: true}

probes:
  - {kind: accuracy, every: 10}    # a test after every 10 utterances

# The paper finds no difference from halfway on. Showing that takes a `margin`: the smallest
# difference that would matter, here 5 points.
hypotheses:
  - {name: Halfway, measure: accuracy, at: 240, compare: {schedule: [mixed, blocked]}, margin: 0.05}
  - {name: At the end, measure: accuracy, compare: {schedule: [mixed, blocked]}, margin: 0.05}

# One caregiver, then family, then strangers, with a growing vocabulary (synthetic speech)
description: Does starting small help? The same utterances, in stages or all mixed up.
replicates: 12

corpus:
  kind: synthetic-speech
  speakers: 6
  train: 20

learners:
  nmf: {kind: nmf}
  kalman: {kind: kalman}    # a control: order affects only its codebooks

schedules:
  # `talkers` and `vocabulary` take other speakers and keywords in each replicate.
  # To fix them, name them: `speakers: {f1: 3, m1: 1}`, `keywords: [ball, book]`.
  staged:
    stages:
      - {name: caregiver, utterances: 40, talkers: 1, vocabulary: 4, max_length: 5}
      - {name: family, utterances: 160, talkers: [2, 1, 1], vocabulary: 7, missing: 0.1}
      - {name: strangers, utterances: 280, talkers: 6, snr: 20, missing: 0.1, wrong: 0.05}
  # The control: the very same utterances, with the same noise and the same things in view.
  mixed: {order: mixed, same_as: staged}

probes:
  - {kind: accuracy, every: 20, stages: true}
  - {kind: acquisition, every: 20}

hypotheses:
  - {name: At the end, compare: {schedule: [staged, mixed]}, where: {learner: nmf}, margin: 0.05}
  - {name: Time to 80%, over: time, criterion: 0.8, compare: {schedule: [staged, mixed]}}

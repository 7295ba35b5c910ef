# What was run. To run it again: firstwords run THIS_FOLDER --out NEW_FOLDER
replicates: 2
corpus: {kind: trials, words: 4, per_trial: 1, repetitions: 6}
visual: {distractors: 1}
learners:
  delta: {attention: random}
schedules:
  own: {utterances: 12, repeat: True, caregiver: follow-in}
  yoked: {yoked_to: own}
probes:
- {kind: accuracy, every: 6}
hypotheses:
- compare:
    schedule: [own, yoked]

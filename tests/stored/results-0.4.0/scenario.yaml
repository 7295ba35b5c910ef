# What was run. To run it again: firstwords run THIS_FOLDER --out NEW_FOLDER
description: Two languages and a visit to the lab, on synthetic speech.
replicates: 2
corpus:
  kind: synthetic-speech
  languages: [eng, spa]
  keywords: [ball, car, shoe]
  speakers: 2
  train: 2
  test: 1
encoder:
  codebooks: [20]
learners:
  delta: {}
schedules:
  home:
    utterances: 12
    shares:
      language: {eng: 2, spa: 1}
    caregiver: repeat-errors
    repeat: true
probes:
- {kind: vocabulary, by: language, every: 6}
- {kind: discrimination}
- {kind: looking, stimuli: inputs/naming.csv, months: 18, trials: 4, dropout: 0}
hypotheses:
- probe: looking
  measure: looking
  compare:
    group: [named, chance]

# The best way to spend 200 utterances of real speech, for new speakers (needs --corpus DIGITS_FOLDER)
description: Eleven schedules of 200 spoken digits. One voice chooses among them, and two others measure.
replicates: 36    # each half goes three times through the orders of three speakers

corpus:
  kind: recordings
  pattern: "{keyword}_{speaker}_{take}.wav"
  split: {share: 0, dev_speakers: [george], test_speakers: [theo, yweweler]}    # by the alphabet

learners:
  nmf:    {kind: nmf}
  delta:  {kind: delta}
  kalman: {kind: kalman}

schedules:
  mixed:       {utterances: 200}
  by-speaker:  {utterances: 200, order: blocked, by: speaker}
  by-word:     {utterances: 200, order: blocked, by: keyword}
  word-twice:  {utterances: 200, order: blocked, by: keyword, block_size: 2}
  short-first: {utterances: 200, order: shortest-first}
  skewed:      {utterances: 200, order: skewed}
  one-voice:   {utterances: 200, talkers: 1}
  two-voices:  {utterances: 200, talkers: 2}
  half-noisy:  {utterances: 200, snr: 15, noisy: 0.5}
  one-voice-first:
    stages: [{utterances: 50, talkers: 1}, {utterances: 150}]
  few-words-first:
    stages: [{utterances: 50, vocabulary: 4}, {utterances: 150}]

probes:
  - {kind: accuracy}

hypotheses:
  - {name: For new speakers, best: schedule, against: {schedule: mixed}}

# The best way to spend 200 utterances (synthetic speech, or your own with --corpus)
#
# To choose for new speakers, give dev and test voices of their own:
#   --set 'corpus.split={dev_speakers: [NAME], test_speakers: [NAME, NAME]}'
description: Eight schedules of one length. The best is chosen on the dev items, and measured on the test items.
replicates: 20    # the first ten choose, and the other ten measure

corpus: {kind: synthetic-speech, split: {dev: 0.15}}

learners:
  delta: {kind: delta}

schedules:
  mixed:          {utterances: 200}
  by-speaker:     {utterances: 200, order: blocked, by: speaker}
  by-word:        {utterances: 200, order: blocked, by: keyword}
  word-twice:     {utterances: 200, order: blocked, by: keyword, block_size: 2}
  short-first:    {utterances: 200, order: shortest-first}
  skewed:         {utterances: 200, order: skewed, skew: 0.3}
  one-voice-first:
    stages: [{utterances: 50, talkers: 1}, {utterances: 150}]
  few-words-first:
    stages: [{utterances: 50, vocabulary: 4}, {utterances: 150}]

probes:
  - {kind: accuracy}

hypotheses:
  - {name: The best schedule, best: schedule, against: {schedule: mixed}}

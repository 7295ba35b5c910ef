# What becomes of NMF's one-to-one columns with pictures? (synthetic speech, or digits with --corpus)
description: The same NMF learner and speech, with a symbol or a handwritten digit in view.
replicates: 10

corpus:
  kind: synthetic-speech
  keywords: [zero, one, two, three, four, five, six, seven, eight, nine]

learners:
  nmf: {kind: nmf}

schedules:
  mixed: {order: mixed, utterances: 480}

sweep:
  code:
    symbols:  {visual.code: one-hot}
    pictures: {visual.code: pictures, visual.built_in: digits}

probes:
  - {kind: accuracy}
  - {kind: keyword-columns}
  - {kind: concepts, every: 10}

hypotheses:
  - {measure: one_to_one, compare: {code: [symbols, pictures]}}
  - {measure: top_share, compare: {code: [symbols, pictures]}}

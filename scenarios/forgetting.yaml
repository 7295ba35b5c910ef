# What blocked input does to learners that forget (synthetic speech)
description: Keywords come mixed or one after another. Without forgetting, order reaches kalman only through its codebooks.
replicates: 10

corpus: {kind: synthetic-speech}

learners:
  nmf:    {kind: nmf}
  delta:  {kind: delta}
  kalman: {kind: kalman}

schedules:
  mixed:   {order: mixed, utterances: 480, shorten: true}
  blocked: {order: blocked, by: keyword, utterances: 480, shorten: true}

# At 0.02, half of what was learned is gone after 34 utterances.
sweep:
  forgetting:
    none: {}
    "0.02": {learners.nmf.forgetting: 0.02, learners.delta.forgetting: 0.02, learners.kalman.forgetting: 0.02}

probes:
  - {kind: accuracy, every: 24}

# An interaction: is the cost of blocking larger with forgetting? One row for each learner.
hypotheses:
  - {name: Blocking and forgetting, compare: {schedule: [mixed, blocked], forgetting: ["0.02", none]}}

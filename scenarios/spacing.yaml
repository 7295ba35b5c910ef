# Massed or spaced: which leaves more of a word after a delay? (synthetic speech)
description: Two target words come six times each, in a row or far apart. Other talk follows, and then the test.
replicates: 20

corpus: {kind: synthetic-speech}

learners:
  nmf:    {kind: nmf, forgetting: 0.01}
  delta:  {kind: delta, forgetting: 0.01}
  kalman: {kind: kalman}    # a control: it does not forget, so order affects only its codebooks

# Both say the same utterances, and each target comes for the last time at about the same point.
schedules:
  massed: {utterances: 200, spacing: {choose: 2, times: 6, gap: 0, delay: 40}}
  spaced: {utterances: 200, spacing: {choose: 2, times: 6, gap: 20, delay: 40}}

probes:
  - {kind: accuracy, every: 20}

hypotheses:
  - {name: After the delay, group: targets, compare: {schedule: [spaced, massed]}}

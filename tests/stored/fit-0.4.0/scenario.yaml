# What was run. To run it again: firstwords run THIS_FOLDER --out NEW_FOLDER
description: Synthetic answers, drawn at random.
folds: 2
starts: 1
learners:
  tally:
    free:
      forgetting: [0, 0.4]
choice:
  free:
    lapse: [0, 0.8]
corpus: {kind: trials, path: synthetic-trials.csv}

# What was run. To run it again: firstwords run THIS_FOLDER --out NEW_FOLDER
description: Synthetic answers, drawn at random.
corpus: {path: synthetic-trials.csv}
folds: 2
starts: 1
learners:
  tally:
    free:
      forgetting: [0, 0.4]
choice:
  free:
    lapse: [0, 0.8]

# What was run. To run it again: firstwords run THIS_FOLDER --out NEW_FOLDER
description: Synthetic looks.
folds: 2
starts: 1
gaze:
  free:
    rate: [0.1, 2.5]
corpus: {kind: looks, path: synthetic-looks.csv}

# Fit simulated infants to your own pilot (use: firstwords fit infant-pilot --corpus looks.csv)
#
# The table has Peekbank's columns, and its trials name words that the children know. A pilot at one
# age cannot tell how the gaze grows, so that keeps its defaults. docs/infants.md has more.
description: The gaze of simulated infants, fitted to children's looks at named pictures.
corpus: {kind: looks}
folds: 5

gaze:
  free:
    rate: [0.2, 2]
    pull: [0, 3]
    delay: [0.1, 1]
    spread: [0, 1.2]
    lost: [0.002, 0.8]
    away: [0, 0.4]

# The fit from which the defaults of the gaze come. benchmarks/peekbank.py runs it.
description: Every setting of the gaze, fitted to eight studies in Peekbank.
corpus: {kind: looks}
folds: 8

gaze:
  free:
    rate: [0.2, 2]
    rate_growth: [-1, 1.5]
    pull: [0, 3]
    hold: [0, 2]
    gain_growth: [-0.5, 2]
    delay: [0.1, 1]
    delay_growth: [-1.5, 0.5]
    fading: [0, 2.5]
    spread: [0, 1.2]
    lost: [0.005, 0.6]
    tiring: [-0.5, 2]
    restlessness: [0, 3]
    away: [0, 0.4]
    away_seconds: [0.05, 0.8]

# The fitted gaze. Name this folder in a looking probe's `fitted`.
description: The gaze of simulated infants, as fitted to synthetic-looks.csv.
probes:
- kind: looking
  gaze: {rate: 1.259817847747082}
  fitted_to: synthetic-looks.csv

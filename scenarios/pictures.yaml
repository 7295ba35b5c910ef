# Spoken digits with handwritten ones (synthetic speech, real handwriting)
#
# For real speech, add --corpus FOLDER. For your own pictures, add --set visual.path=FOLDER too.
description: Learners see another picture each time, and then pick among pictures that are new.
replicates: 5

corpus:
  kind: synthetic-speech
  keywords: [zero, one, two, three, four, five, six, seven, eight, nine]

visual: {code: pictures, built_in: digits}

learners:
  episodic: {kind: episodic}
  kalman:   {kind: kalman}
  nmf:      {kind: nmf}

schedules:
  mixed: {order: mixed, utterances: 480, shorten: true}

probes:
  - {kind: accuracy, at: [30, 60, 120, 240]}
  - {kind: concepts, learners: nmf}

hypotheses:
  - {compare: {learner: [episodic, nmf]}}

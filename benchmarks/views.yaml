# Are new views of a known object easier than new objects? (synthetic speech, and ETH-80's photographs)
#
# Add --set visual.path=FOLDER, which has a folder for each kind, and in that one for each object.
description: The same photographs, split by object or with no regard to it.
replicates: 10
redraw: true

corpus:
  kind: synthetic-speech
  keywords: [apple, car, cow, cup, dog, horse, pear, tomato]

visual: {code: pictures}

learners:
  kalman: {kind: kalman}

schedules:
  mixed: {order: mixed, utterances: 480, shorten: true}

sweep:
  split:
    new objects: {visual.subfolders: things}
    new views:   {visual.subfolders: ignored}

probes:
  - {kind: accuracy}

hypotheses:
  - {compare: {split: [new views, new objects]}}

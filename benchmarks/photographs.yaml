# Can words be learned from real photographs? (synthetic speech, and Grocery Store's fruit)
#
# Add --set visual.path=GroceryStoreDataset/dataset/train/Fruit. It needs the `pretrained` extra.
description: Ten kinds of fruit as photographed in shops, seen as pixels or through a vision model.
replicates: 5
redraw: true

corpus:
  kind: synthetic-speech
  keywords: [apple, avocado, banana, kiwi, lemon, mango, melon, orange, peach, pear]

visual: {code: pictures, subfolders: ignored}    # they hold varieties, and not views of one thing

learners:
  episodic: {kind: episodic}
  kalman: {kind: kalman}
  nmf: {kind: nmf}

schedules:
  mixed: {order: mixed, utterances: 480, shorten: true}

sweep:
  sight:
    pixels: {}
    DINOv2: {visual.model: facebook/dinov2-small}

probes:
  - {kind: accuracy}

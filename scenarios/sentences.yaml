# Words in whole sentences: an episodic learner beside NMF, and where each finds the word
#
# For real speech, add --corpus PATH. docs/speech.md is the manual.
description: An episodic learner and an NMF learner hear keywords in sentences, and find where they are.
replicates: 5

corpus: {kind: synthetic-speech}

# Both learners hear MFCCs. For other frames:
#   encoder: {front_end: {kind: npy, path: features, step: 0.01}}
#   encoder: {front_end: {kind: pretrained, model: facebook/wav2vec2-base-960h}}
learners:
  episodic: {kind: episodic}
  nmf: {kind: nmf}

# For a corpus that names its speakers, `sentences-blocked` also has them take turns.
schedules:
  mixed: {order: mixed}

probes:
  - {kind: accuracy, at: [10, 20, 40, 80, 160, 240, 320, 400, 800, 1600]}
  # Synthetic speech can be played in the report. Your recordings stay out until audio is true.
  - {kind: locate, audio: false}

hypotheses:
  - {name: At the end, measure: accuracy, compare: {learner: [episodic, nmf]}, margin: 0.05}

# Finding words in unbroken phonemes: four segmenters beside three baselines
#
# For real speech, add --corpus PATH: phonemes in wordseg's form, or transcripts. For those
# that are not CHAT, name their language too: --set corpus.phonemise=ca
# docs/speech.md is the manual.
description: Four segmenters hear phonemes with no spaces, and are tested on the last fifth.
replicates: 5

corpus: {kind: synthetic-text, tokens: 30000, fragments: 0.6, phonemise: auto}

learners:
  segmenter: {}
  phocus: {}
  puddle: {}
  transitions: {}

schedules:
  shuffled: {order: shuffled}

probes:
  - {kind: segmentation, at: [0, 100, 300, 1000, 2000, 4000, 10000, 30000]}

hypotheses:
  - {name: Against PHOCUS, measure: token_f, compare: {learner: [segmenter, phocus]}}

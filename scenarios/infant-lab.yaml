# Seven kinds of infant experiment, beside MetaLab's meta-analyses
#
# Each replicate is a simulated infant, who hears ten words at home and then visits the lab. The ages
# are those of MetaLab's infants. All the speech is synthetic, and nobody in the lab speaks at home.
# docs/infants.md is the manual.
description: How large are the effects that an NMF learner and an episodic learner predict for infants?
replicates: 16          # an even number, since some experiments have two lists

corpus: {kind: synthetic-speech}

learners:
  nmf: {kind: nmf}
  episodic: {kind: episodic}

schedules:
  home: {order: mixed}

probes:
  # Two words are heard alone, and then sentences with those words or with two others.
  - {kind: head-turn, name: passages, stimuli: tables/infant-passages.csv, months: 8, trials: 12}
  # The words from home against rare words, with no familiarisation.
  - {kind: head-turn, name: familiar-words, stimuli: tables/infant-familiar-words.csv, months: 11, trials: 12}
  # Four words of three syllables run together. One list's words are the other's part-words.
  - {kind: head-turn, name: stream, stimuli: tables/infant-stream.csv, months: 8, trials: 12, prefers: novel}
  # Two known pictures. One is named, correctly or with its first sound changed. There are three visits.
  - {kind: looking, name: naming, stimuli: tables/infant-naming.csv, at: [120, 240], months: [15, 20, 25], trials: 24}
  # Two new words are taught with two objects, and then come with their own or with the other.
  - {kind: switch, name: switch-dissimilar, stimuli: tables/infant-switch-dissimilar.csv, months: 17, trials: 2}
  - {kind: switch, name: switch-minimal, stimuli: tables/infant-switch-minimal.csv, months: 15, trials: 2}
  # After Smith and Yu (2008): six new words, in 30 trials of two words and two objects.
  - {kind: looking, name: cross-situational, stimuli: tables/infant-cross-situational.csv, months: 20}
  # A new object beside a known one. The new one is the target, whichever word is said.
  - {kind: looking, name: exclusivity, stimuli: tables/infant-exclusivity.csv, months: 25, trials: 12}

published: metalab      # the scorecard, with the link from each effect to a contrast

hypotheses:             # `firstwords power results/infant-lab` says how many infants each needs
  - {name: The named picture, probe: naming, measure: looking, compare: {group: [correct, chance]}}
  - {name: A mispronunciation, probe: naming, measure: looking, compare: {group: [correct, mispronounced]}}

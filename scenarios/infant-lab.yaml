# Seven kinds of infant experiment, beside MetaLab's meta-analyses
#
# Each replicate is an infant, who hears ten words at home and visits the lab three times. All the
# speech is synthetic, and nobody in the lab speaks at home. docs/infants.md is the manual.
description: Which effects that infants show in the lab do an NMF learner and an episodic learner show?
replicates: 16          # an even number, since some experiments have two lists

corpus: {kind: synthetic-speech}

learners:
  nmf: {kind: nmf}
  episodic: {kind: episodic}

schedules:
  home: {order: mixed}

probes:
  # Two words are heard alone, and then sentences with those words or with two others.
  - {kind: head-turn, name: passages, stimuli: tables/infant-passages.csv, at: &visits [30, 120]}
  # The words from home against rare words, with no familiarisation.
  - {kind: head-turn, name: familiar-words, stimuli: tables/infant-familiar-words.csv, at: *visits}
  # Four words of three syllables run together. One list's words are the other's part-words.
  - {kind: head-turn, name: stream, stimuli: tables/infant-stream.csv, at: *visits}
  # Two known pictures. One is named, correctly or with its first sound changed.
  - {kind: looking, name: naming, stimuli: tables/infant-naming.csv, at: *visits}
  # Two new words are taught with two objects, and then come with their own or with the other.
  - {kind: switch, name: switch-dissimilar, stimuli: tables/infant-switch-dissimilar.csv, at: *visits}
  - {kind: switch, name: switch-minimal, stimuli: tables/infant-switch-minimal.csv, at: *visits}
  # After Smith and Yu (2008): six new words, in 30 trials of two words and two objects.
  - {kind: looking, name: cross-situational, stimuli: tables/infant-cross-situational.csv, at: *visits}
  # A new object beside a known one. The new one is the target, whichever word is said.
  - {kind: looking, name: exclusivity, stimuli: tables/infant-exclusivity.csv, at: *visits}

published: metalab      # the scorecard, with the link from each effect to a contrast

hypotheses:
  - name: When does a mispronunciation show?
    probe: naming
    measure: looking
    compare: {group: [correct, mispronounced]}
    over: timecourse

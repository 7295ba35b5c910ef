# Transcripts as scenes, after Fazly and colleagues (synthetic text, or transcripts with --corpus)
#
# For nouns alone: --set corpus.meanings=n
description: A learner sees the meanings of each utterance's words, among those of the next.
replicates: 1    # nothing here is random

corpus: {kind: synthetic-text, tokens: 20000, meanings: all}

learners:
  contingency: {kind: contingency}

schedules:
  chronological: {order: corpus}

probes:
  - {kind: lexicon, at: [100, 300, 1000, 3000, 10000, 30000]}
  # A word is known once the probability of its meaning stays at 0.7 or more.
  - {kind: acquisition, of: meanings}

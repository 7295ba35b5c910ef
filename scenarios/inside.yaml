# Inside the NMF learner: all four figures of the ACORNS paper, on synthetic speech
description: What the columns of an NMF memory hold, how they cluster, and how they drift.
replicates: 10
pictured: 1               # the replicate whose insides are drawn

corpus: {kind: synthetic-speech}

published: gubian-bergmann-boves    # the report judges each of the paper's claims

encoder: {codebooks_from: corpus}   # fitted beforehand, as in the paper

learners:
  default: {kind: nmf}
  sharp:
    kind: nmf
    prior: 0.05
    keyword_weight: 5
    iterations: 10
    tuned: to give the paper's silhouette of about 0.5    # the report and the Methods say so

schedules:
  mixed:   {order: mixed, utterances: 480, shorten: true}
  blocked: {order: blocked, by: speaker, utterances: 480, shorten: true}

probes:
  - {kind: accuracy, every: 10}
  - {kind: keyword-columns, every: 10}    # Figure 1
  - {kind: concepts, every: 10}           # Figure 2
  - {kind: clusters, every: 1}            # Figure 3
  - {kind: drift, onsets_of: blocked}     # Figure 4; mixed is measured at the same positions
  - {kind: regression}                    # section III-E
  - {kind: specificity}
  - {kind: acquisition, every: 10, criterion: 0.75}

# A block is one speaker's, unless you change `by`.
hypotheses:
  - {name: A new block moves the columns, measure: onset_step, compare: {schedule: [blocked, mixed]}}

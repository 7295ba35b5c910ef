# The ACORNS experiment on the Free Spoken Digit Dataset (needs --corpus FOLDER)
#
# The recordings are at github.com/Jakobovski/free-spoken-digit-dataset (CC BY-SA 4.0).
description: An NMF learner hears spoken digits, with the speakers mixed or in blocks.
replicates: 10

corpus:
  kind: recordings
  pattern: "{keyword}_{speaker}_{take}.wav"
  split: {per_cell: 3}    # as in the paper: three test items for each speaker and keyword

encoder: {codebooks_from: corpus}   # fitted beforehand, as in the paper

learners:
  nmf: {kind: nmf}

# Each replicate draws its own 480 utterances, evenly over speakers and digits.
schedules:
  mixed:   {order: mixed, utterances: 480, shorten: true}
  blocked: {order: blocked, by: speaker, utterances: 480, shorten: true}

probes:
  - {kind: accuracy, every: 10}

hypotheses:
  - {name: Whole curve, over: curve, compare: {schedule: [mixed, blocked]}}

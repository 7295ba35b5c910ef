title: Yu and Smith's adults (2007)
cite: yu2007
who: adults
measure: accuracy
note: >-
  The aim is to match people, not to beat them. Experiment 2's figures are from the paper, and
  experiment 1's as the WOLVES model's analysis gives them. Both ran 4 x 4 with 18 words, so that
  figure is the mean over their 38 and 28 adults. Our proportional rule was added with these figures
  known, so its fit is no prediction.
when:
  probe.kind: forced-choice
  probe.alternatives: 4
  corpus.kind: trials
  corpus.path: null
  corpus.shuffle_keywords: false
  visual.missing: 0
  visual.wrong: 0
  visual.distractors: 0
figures:
  - label: 2 x 2, 18 words, 6 times each
    value: 0.88
    participants: 38
    when: {corpus.per_trial: 2, corpus.words: 18, corpus.repetitions: 6, run.utterances: 54}
  - label: 3 x 3, 18 words, 6 times each
    value: 0.76
    participants: 38
    when: {corpus.per_trial: 3, corpus.words: 18, corpus.repetitions: 6, run.utterances: 36}
  - label: 4 x 4, 18 words, 6 times each
    value: 0.528
    participants: 66
    when: {corpus.per_trial: 4, corpus.words: 18, corpus.repetitions: 6, run.utterances: 27}
  - label: 4 x 4, 9 words, 8 times each
    value: 0.568
    participants: 28
    when: {corpus.per_trial: 4, corpus.words: 9, corpus.repetitions: 8, run.utterances: 18}
  - label: 4 x 4, 9 words, 12 times each
    value: 0.609
    participants: 28
    when: {corpus.per_trial: 4, corpus.words: 9, corpus.repetitions: 12, run.utterances: 27}

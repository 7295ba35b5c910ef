# The figures are pooled by benchmarks/metalab.py from MetaLab's data (Bergmann, Frank and colleagues,
# and each data set's curators; github.com/langcog/metalab; CC BY 4.0). The links are ours.
title: MetaLab's meta-analyses of infant experiments
cite: bergmann2018
who: infants
note: >-
  The infants' figures are random-effects means of Hedges' g, which we pooled from MetaLab's data
  (CC BY 4.0) for typically developing infants of up to three years. Each row has the sign of its own
  means, and each group of infants counts once.
  The learners heard stimuli of our own, and not those of any of these experiments. No learner was
  fitted to the infants. The usual numbers of trials are our assumptions, as is any pairing of an
  amount heard with an age.
effects:
  - effect: Words in passages, same voice
    link: >-
      Infants listen longer to passages that hold words which they have just heard alone. The learner
      must find those passages more familiar than others.
    probe: passages
    measure: listening
    compare: [familiar same voice, novel same voice]
    trials: 12
    sets_a_scale: true
    overall: {g: 0.29, low: 0.19, high: 0.39, months: 8.2, groups: 69}
    by_age:
      - {g: 0.26, low: 0.14, high: 0.38, months: 7.6, groups: 42}
      - {g: 0.35, low: 0.15, high: 0.55, months: 10.5, groups: 18}
      - {g: 0.31, low: 0.07, high: 0.54, months: 13.8, groups: 10}
  - effect: Words in passages, new voice
    link: The same, when another woman reads the passages.
    probe: passages
    measure: listening
    compare: [familiar new voice, novel new voice]
    trials: 12
    overall: {g: 0.25, low: 0.11, high: 0.4, months: 7.7, groups: 8}
    by_age:
      - {g: 0.31, low: 0.1, high: 0.52, months: 7.6, groups: 6}
      - {g: 0.07, low: -0.22, high: 0.36, months: 10.6, groups: 2}
  - effect: Words in passages, other sex
    link: The same, when a man reads the passages.
    probe: passages
    measure: listening
    compare: [familiar other sex, novel other sex]
    trials: 12
    overall: {g: 0.17, low: -0.2, high: 0.55, months: 9.1, groups: 2}
    by_age: []
  - effect: Familiar words
    link: >-
      With no familiarisation, infants listen longer to everyday words than to rare ones. The learner
      must find the words that it heard at home more familiar.
    probe: familiar-words
    measure: listening
    compare: [familiar, rare]
    trials: 12
    when: &home
      census.keywords: [ball, bath, book, bottle, car, daddy, mummy, nappy, shoe, telephone]
    overall: {g: 0.42, low: 0.16, high: 0.69, months: 11.0, groups: 32}
    by_age:
      - {g: 0.21, low: 0.05, high: 0.36, months: 8.8, groups: 4}
      - {g: 0.44, low: 0.14, high: 0.75, months: 11.0, groups: 24}
      - {g: 0.6, low: 0.41, high: 0.79, months: 13.8, groups: 4}
  - effect: Words in a syllable stream
    link: >-
      Here infants listen longer to what is new, the part-words, and that counts as above 0. The
      learner must find the words more familiar than the part-words.
    probe: stream
    measure: listening
    compare: [word, part-word]
    trials: 12
    overall: {g: 0.14, low: 0.05, high: 0.23, months: 8.2, groups: 61}
    by_age:
      - {g: 0.16, low: 0.06, high: 0.26, months: 8.0, groups: 43}
      - {g: 0.14, low: -0.29, high: 0.56, months: 10.4, groups: 15}
      - {g: 0.09, low: -0.09, high: 0.27, months: 13.0, groups: 7}
  - effect: Looks at a named picture
    link: Infants look at the picture that is named. The learner's looks must be above chance.
    probe: naming
    measure: looking
    compare: [correct, chance]
    trials: 12
    when: *home
    overall: {g: 0.98, low: 0.76, high: 1.2, months: 19.6, groups: 63}
    by_age:
      - {g: 0.87, low: 0.55, high: 1.19, months: 14.7, groups: 18}
      - {g: 0.96, low: 0.73, high: 1.18, months: 20.1, groups: 30}
      - {g: 1.36, low: 0.66, high: 2.06, months: 25.0, groups: 13}
  - effect: Looks at a mispronounced name's picture
    link: >-
      Infants still look at it when one sound of its name is changed, though less. The learner's looks
      must be above chance.
    probe: naming
    measure: looking
    compare: [mispronounced, chance]
    trials: 12
    when: *home
    overall: {g: 0.31, low: 0.15, high: 0.47, months: 19.6, groups: 62}
    by_age:
      - {g: 0.16, low: -0.04, high: 0.36, months: 14.6, groups: 18}
      - {g: 0.37, low: 0.12, high: 0.62, months: 20.0, groups: 29}
      - {g: 0.41, low: 0.1, high: 0.72, months: 25.0, groups: 13}
  - effect: Switch, dissimilar words
    link: >-
      Infants look longer when a word comes with the other word's object. The learner must be more
      surprised by the switch.
    probe: switch-dissimilar
    measure: surprise
    compare: [switch, same]
    trials: 2
    sets_a_scale: true
    overall: {g: 0.31, low: 0.19, high: 0.44, months: 16.9, groups: 50}
    by_age:
      - {g: 0.35, low: 0.21, high: 0.5, months: 14.6, groups: 41}
      - {g: 0.18, low: 0.05, high: 0.32, months: 19.5, groups: 9}
  - effect: Switch, minimal pair
    link: The same, with words that differ in one sound.
    probe: switch-minimal
    measure: surprise
    compare: [switch, same]
    trials: 2
    overall: {g: 0.24, low: 0.16, high: 0.31, months: 15.3, groups: 80}
    by_age:
      - {g: 0.23, low: 0.16, high: 0.31, months: 14.8, groups: 74}
      - {g: 0.21, low: -0.42, high: 0.84, months: 19.8, groups: 5}
  - effect: Cross-situational learning
    link: >-
      After trials with two words and two objects, infants look at a word's own object. The learner's
      looks must be above chance.
    probe: cross-situational
    measure: looking
    compare: [learned, chance]
    trials: 12
    overall: {g: 0.56, low: 0.2, high: 0.93, months: 20.2, groups: 15}
    by_age:
      - {g: 0.7, low: -0.09, high: 1.48, months: 14.1, groups: 7}
      - {g: 0.47, low: -0.01, high: 0.96, months: 31.2, groups: 7}
  - effect: Mutual exclusivity
    link: >-
      Infants take a new word to name the new one of two objects. The learner's looks at the new object
      must be above chance. Our probe does the excluding, and the learner must know the other's name.
    probe: exclusivity
    measure: looking
    compare: [new word, chance]
    trials: 6
    when: *home
    overall: {g: 0.8, low: 0.52, high: 1.07, months: 24.6, groups: 60}
    by_age:
      - {g: 0.2, low: -0.45, high: 0.86, months: 17.2, groups: 7}
      - {g: 0.65, low: 0.21, high: 1.09, months: 20.2, groups: 16}
      - {g: 1.0, low: 0.63, high: 1.38, months: 27.0, groups: 37}

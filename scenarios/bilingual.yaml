# Two languages in one home: who should speak which, from when, and how much? (synthetic speech)
#
# Two voices name the same ten things in English and in Spanish. docs/bilingual.md is the manual.
description: One parent for each language against both mixing them, Spanish that starts later, and more or less of it.
replicates: 10

corpus: {kind: synthetic-speech, languages: [eng, spa], speakers: 2, test: 6}

learners:
  nmf: {kind: nmf}

# Each has 200 utterances. All but the last have 100 in each language.
schedules:
  both mix:
    utterances: 200
    shares: {language: {eng: 1, spa: 1}, speaker: {f1: 1, m1: 1}}
  one each:
    utterances: 200
    shares: {speaker+language: {f1+eng: 1, m1+spa: 1}}
  Spanish later:
    stages:
      - {name: English only, utterances: 80, shares: {language: {eng: 1}}}
      - {name: both, utterances: 120, shares: {language: {eng: 1, spa: 5}}}
  unbalanced:
    utterances: 200
    shares: {language: {spa: 0.5, eng: rest}}

sweep:
  schedules.unbalanced.shares.language.spa: [0, 0.1, 0.25, 0.5, 0.75]

# Both voices are tested in both languages, so with `one each` half of the test has them swapped.
probes:
  - {kind: vocabulary, by: [language], every: 20}
  - {kind: accuracy, by: [language, speaker+language]}

hypotheses:
  - {name: One parent for each language, measure: words_known, compare: {schedule: [one each, both mix]}}
  - {name: A later start, measure: accuracy, group: spa, margin: 0.05, compare: {schedule: [Spanish later, both mix]}}
  - {name: The share of Spanish, measure: words_known, group: spa, trend: schedules.unbalanced.shares.language.spa}

# Perceptual attunement: does a learner come to hear the sounds of its own language better?
#
# After Schatz and colleagues (2021). The same four synthetic voices speak both languages.
# docs/speech.md is the manual.
description: Learners hear English or Japanese, and are tested on the phones of both as they grow.
replicates: 10

corpus: {kind: synthetic-speech, languages: [eng, jpn]}

learners:
  nmf: {kind: nmf}

schedules:
  english:  {order: mixed, where: {language: eng}}
  japanese: {order: mixed, where: {language: jpn}}

probes:
  - {kind: discrimination, tier: phones, within: [language], by: [language], at: [1, 3, 10, 30, 100, 250]}

hypotheses:
  - {name: English phones, measure: abx, group: eng, compare: {schedule: [english, japanese]}}
  - {name: Japanese phones, measure: abx, group: jpn, compare: {schedule: [japanese, english]}}
  - {name: Attunement, measure: abx, compare: {schedule: [english, japanese], group: [eng, jpn]}}

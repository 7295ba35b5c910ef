title: Baroni, Lenci and Onnis's word spaces
cite: baroni2007
who: the paper
measure: ap_published
note: >-
  The paper's Tables 1 and 2. Its word lists are unpublished. Ours have its classes and their sizes,
  so the figures are comparable, but not expected to be equal. Its last checkpoint, 400K, is the end.
when:                       # all of Lara, in order, with our lists
  probe.kind: categories
  probe.lists: {}
  probe.split: all
  census.children: [lara]
  census.token_kind: lemmas
  census.keywords: {}
  corpus.roles: [adults]
  schedule.order: corpus
  run.whole_corpus: true
  run.tokens: {from: 370000, to: 420000}   # the paper says "about 400K"
  learner.window: 5
  learner.within: transcript
figures:
  - label: nouns at 100K
    group_by: list
    group: nouns
    at: 100000
    value: 0.321
    when: &isa
      learner.kind: isa
      learner.dimensions: 1800
      learner.impact: 0.003
      learner.km: 100
      learner.forgetting: 0
  - {label: nouns at 200K, group_by: list, group: nouns, at: 200000, value: 0.343, when: *isa}
  - {label: nouns at 300K, group_by: list, group: nouns, at: 300000, value: 0.374, when: *isa}
  - {label: nouns at the end, group_by: list, group: nouns, value: 0.400, when: *isa}
  - {label: verbs at 100K, group_by: list, group: verbs, at: 100000, value: 0.242, when: *isa}
  - {label: verbs at 200K, group_by: list, group: verbs, at: 200000, value: 0.260, when: *isa}
  - {label: verbs at 300K, group_by: list, group: verbs, at: 300000, value: 0.261, when: *isa}
  - {label: verbs at the end, group_by: list, group: verbs, value: 0.270, when: *isa}
  - {label: animals, group_by: category, group: animals, value: 0.616, when: *isa}
  - {label: body_parts, group_by: category, group: body_parts, value: 0.671, when: *isa}
  - {label: clothing, group_by: category, group: clothing, value: 0.301, when: *isa}
  - {label: food_drink, group_by: category, group: food_drink, value: 0.382, when: *isa}
  - {label: furniture_rooms, group_by: category, group: furniture_rooms, value: 0.213, when: *isa}
  - {label: outside_places, group_by: category, group: outside_places, value: 0.199, when: *isa}
  - {label: people, group_by: category, group: people, value: 0.221, when: *isa}
  - {label: household, group_by: category, group: household, value: 0.208, when: *isa}
  - {label: toys, group_by: category, group: toys, value: 0.362, when: *isa}
  - label: nouns at 100K
    group_by: list
    group: nouns
    at: 100000
    value: 0.317
    when: &ri
      learner.kind: ri
      learner.dimensions: 2400
      learner.stop: none
      learner.stop_words: []
      learner.forgetting: 0
  - {label: nouns at 200K, group_by: list, group: nouns, at: 200000, value: 0.337, when: *ri}
  - {label: nouns at 300K, group_by: list, group: nouns, at: 300000, value: 0.367, when: *ri}
  - {label: nouns at the end, group_by: list, group: nouns, value: 0.393, when: *ri}
  - {label: verbs at 100K, group_by: list, group: verbs, at: 100000, value: 0.247, when: *ri}
  - {label: verbs at 200K, group_by: list, group: verbs, at: 200000, value: 0.266, when: *ri}
  - {label: verbs at 300K, group_by: list, group: verbs, at: 300000, value: 0.266, when: *ri}
  - {label: verbs at the end, group_by: list, group: verbs, value: 0.272, when: *ri}
  - {label: animals, group_by: category, group: animals, value: 0.619, when: *ri}
  - {label: body_parts, group_by: category, group: body_parts, value: 0.640, when: *ri}
  - {label: clothing, group_by: category, group: clothing, value: 0.349, when: *ri}
  - {label: food_drink, group_by: category, group: food_drink, value: 0.387, when: *ri}
  - {label: furniture_rooms, group_by: category, group: furniture_rooms, value: 0.207, when: *ri}
  - {label: outside_places, group_by: category, group: outside_places, value: 0.208, when: *ri}
  - {label: people, group_by: category, group: people, value: 0.213, when: *ri}
  - {label: household, group_by: category, group: household, value: 0.199, when: *ri}
  - {label: toys, group_by: category, group: toys, value: 0.368, when: *ri}
  - label: nouns at 100K
    group_by: list
    group: nouns
    at: 100000
    value: 0.243
    when: &svd
      learner.kind: svd
      learner.dimensions: 300
      learner.stop: function
      learner.stop_words: []
      learner.contexts: 1000
  - {label: nouns at 200K, group_by: list, group: nouns, at: 200000, value: 0.284, when: *svd}
  - {label: nouns at 300K, group_by: list, group: nouns, at: 300000, value: 0.292, when: *svd}
  - {label: nouns at the end, group_by: list, group: nouns, value: 0.306, when: *svd}
  - {label: verbs at 100K, group_by: list, group: verbs, at: 100000, value: 0.183, when: *svd}
  - {label: verbs at 200K, group_by: list, group: verbs, at: 200000, value: 0.205, when: *svd}
  - {label: verbs at 300K, group_by: list, group: verbs, at: 300000, value: 0.218, when: *svd}
  - {label: verbs at the end, group_by: list, group: verbs, value: 0.224, when: *svd}
  - {label: animals, group_by: category, group: animals, value: 0.438, when: *svd}
  - {label: body_parts, group_by: category, group: body_parts, value: 0.406, when: *svd}
  - {label: clothing, group_by: category, group: clothing, value: 0.328, when: *svd}
  - {label: food_drink, group_by: category, group: food_drink, value: 0.336, when: *svd}
  - {label: furniture_rooms, group_by: category, group: furniture_rooms, value: 0.242, when: *svd}
  - {label: outside_places, group_by: category, group: outside_places, value: 0.198, when: *svd}
  - {label: people, group_by: category, group: people, value: 0.201, when: *svd}
  - {label: household, group_by: category, group: household, value: 0.244, when: *svd}
  - {label: toys, group_by: category, group: toys, value: 0.111, when: *svd}

# Do questions or variation sets teach more for their tokens? (needs --corpus, with several children)
description: Each child's input is divided by kind. Every kind is cut to the tokens of that child's rarest.
replicates: 10

corpus: {kind: chat, child: each}

# No context crosses an utterance, so a kind gains nothing from having its neighbours beside it.
learners:
  isa:  {kind: isa, within: utterance}
  ppmi: {kind: ppmi}

schedules:
  questions:  {order: corpus, match_tokens: true, where: {sentence_type: question}}
  statements: {order: corpus, match_tokens: true, where: {sentence_type: declarative}}
  in-sets:    {order: corpus, match_tokens: true, where: {variation_set: yes}}
  outside:    {order: corpus, match_tokens: true, where: {variation_set: no}}

probes:
  - {kind: categories, unit: tokens}

hypotheses:
  - {name: Questions, measure: ap, group: nouns, compare: {schedule: [questions, statements]}, pool: corpus.child}
  - {name: Variation sets, measure: ap, group: nouns, compare: {schedule: [in-sets, outside]}, pool: corpus.child}

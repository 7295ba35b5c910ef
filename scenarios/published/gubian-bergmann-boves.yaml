title: Gubian, Bergmann and Boves's claims
cite: gubian2010
who: the paper
note: >-
  The claims are the ACORNS paper's, in our words. The rules that judge them are ours, and were set
  with our own results known.
when: {learner.kind: nmf}
claims:
  - claim: Blocked matches mixed from halfway
    figure: Accuracy halfway, mixed minus blocked
    of: {probe: accuracy, measure: accuracy, schedule: mixed, through: 0.5}
    minus: {probe: accuracy, measure: accuracy, schedule: blocked, through: 0.5}
    above: -0.05
    below: 0.05
  - claim: Speakers are understood before they are heard
    figure: Accuracy on unheard speakers halfway through blocked, minus chance
    of:
      probe: accuracy
      measure: accuracy
      schedule: blocked
      through: 0.5
      group_by: familiarity
      group: [unheard, codebooks only]
    minus: {probe: accuracy, measure: chance, schedule: blocked, through: 0.5}
    above: 0
  - claim: There is one column for each keyword
    figure: Share of keywords that are one-to-one
    of: {probe: concepts, measure: one_to_one, schedule: mixed}
    above: 0.9
  - claim: It appears after a few presentations
    figure: Presentations until the column is the keyword's for good
    of: {probe: concepts, measure: presentations_to_emerge, schedule: mixed}
    below: 5
  - claim: Keyword columns do not depend on the speaker
    figure: Their speaker specificity
    of: {probe: specificity, measure: speaker_specificity, schedule: mixed, group_by: column_kind, group: keyword columns}
    below: 0.1
  - claim: Nor do the other columns
    figure: Their speaker specificity
    of: {probe: specificity, measure: speaker_specificity, schedule: mixed, group_by: column_kind, group: other columns}
    below: 0.1
  - claim: The silhouette is about 0.5
    figure: Silhouette, with one cluster more than there are keywords
    of: {probe: clusters, measure: silhouette, schedule: mixed}
    above: 0.4
    below: 0.6
  - claim: Those clusters are the keyword columns and the rest
    figure: Share of keywords with a cluster to themselves
    of: {probe: clusters, measure: keywords_isolated, schedule: mixed}
    above: 0.9
  - claim: Columns never go back
    figure: Share of steps that lead away from earlier states
    of: {probe: drift, measure: moving_away, schedule: mixed}
    above: 0.9
  - claim: Columns react only to their own keyword
    figure: Step on other keywords, over the step on its own
    of: {probe: drift, measure: other_step, schedule: mixed}
    divided_by: {probe: drift, measure: own_step, schedule: mixed}
    below: 0.05
  - claim: A new speaker moves the columns more
    figure: Step after a new block starts, blocked minus mixed
    of: {probe: drift, measure: onset_step, schedule: blocked}
    minus: {probe: drift, measure: onset_step, schedule: mixed}
    above: 0
  - claim: The other columns are needed
    figure: Accuracy with all columns, minus that with keyword columns alone
    of: {probe: accuracy, measure: accuracy, schedule: mixed}
    minus: {probe: keyword-columns, measure: keyword_column_accuracy, schedule: mixed}
    above: 0
  - claim: A keyword explains its column, with an R² of about 0.8
    figure: R² on that keyword alone
    of: {probe: regression, measure: r2_own_keyword, schedule: mixed, group_by: column_kind, group: keyword columns}
    above: 0.7
    below: 0.9
  - claim: Other columns seldom have an R² above 0.2
    figure: Their mean R²
    of: {probe: regression, measure: r2, schedule: mixed, group_by: column_kind, group: other columns}
    below: 0.2

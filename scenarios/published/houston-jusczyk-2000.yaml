title: Houston and Jusczyk's infants (2000)
cite: houston2000
who: infants
measure: accuracy
scale: Preference for familiar words (d)
note: >-
  The effect sizes are as MetaLab codes them, which include none for the same talker. The link is an
  assumption: an infant listens longer to a word that it recognises, so preference rises with the
  learner's accuracy above chance. That predicts the order of the conditions, and no preference at
  chance. It does not predict the size of an effect, and the learners, unlike the infants, saw a
  referent with each word.
figures:
  - {label: "new, same sex", group_by: talker, group: "new, same sex", who: 7.5 months, value: 0.36}
  - {label: "new, same sex", group_by: talker, group: "new, same sex", who: 7.5 months, value: 0.42}
  - {label: "new, other sex", group_by: talker, group: "new, other sex", who: 7.5 months, value: 0.00}
  - {label: "new, other sex", group_by: talker, group: "new, other sex", who: 10.5 months, value: 0.40}

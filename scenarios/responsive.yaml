# Does a responsive caregiver help? Three that react, each beside its yoked control (synthetic speech)
#
# A yoked learner overhears what the caregiver says to another learner: the input is the same, but
# it does not depend on the listener. For your own recordings, add --corpus PATH.
description: Caregivers react to a learner's errors, gaze or mastery. Yoked learners overhear the same words.
replicates: 20

corpus: {kind: synthetic-speech}

visual: {distractors: 1}    # two things are in view, and the learner takes in the one that it looks at

learners:
  nmf: {kind: nmf, attention: random}

# `repeat` lets a caregiver say an utterance again if it runs out of new ones about a keyword.
schedules:
  scripted:      {utterances: 240, repeat: true}
  repeat-errors: {utterances: 240, repeat: true, caregiver: {kind: repeat-errors}}
  follow-in:     {utterances: 240, repeat: true, caregiver: {kind: follow-in}}
  scaffold:      {utterances: 240, repeat: true, caregiver: {kind: scaffold}}
  yoked errors:    {yoked_to: repeat-errors}
  yoked follow-in: {yoked_to: follow-in}
  yoked scaffold:  {yoked_to: scaffold}

probes:
  - {kind: accuracy, every: 20}

# Against `scripted`, what is said differs too. Against the yoked control, the only difference is
# whether the caregiver reacts to this learner.
hypotheses:
  - {name: Follow-in against the script, compare: {schedule: [follow-in, scripted]}}
  - {name: Follow-in against its yoke, compare: {schedule: [follow-in, yoked follow-in]}}
  - {name: Errors against the script, compare: {schedule: [repeat-errors, scripted]}}
  - {name: Errors against its yoke, compare: {schedule: [repeat-errors, yoked errors]}}
  - {name: Scaffold against the script, compare: {schedule: [scaffold, scripted]}}
  - {name: Scaffold against its yoke, compare: {schedule: [scaffold, yoked scaffold]}}

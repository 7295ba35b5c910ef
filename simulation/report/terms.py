"""What the report's words mean. A page explains those that it uses."""

import re

# Each term, with the pattern that finds it and its meaning.
_TERMS = {
    "Accuracy": (
        "accuracy",
        "The share of held-out test items that a learner gets right, with learning switched off.",
    ),
    "Adjusted p": (
        r"Holm|adjusted p",
        "A p value corrected, by Holm's method, for all the tests that the scenario declares.",
    ),
    "AUC": (
        "AUC",
        "The chance that a word which the child goes on to say is ranked above one which the child "
        "does not. Guessing gives 0.5.",
    ),
    "Average precision": (
        "average precision",
        "How early the other words of a word's category come among its nearest neighbours. It is 1 "
        "if they all come first. The formula of the ISA paper, by Baroni, Lenci and Onnis, "
        "divides by the size of the category, the word included.",
    ),
    "Chance": ("chance", "What guessing would score on the same items."),
    "Checkpoint": ("checkpoint", "A point in a run at which the learner is measured."),
    "Codebook": (
        "codebook",
        "A set of typical sound frames, learned without labels. Speech reaches a learner as counts "
        "of which follows which.",
    ),
    "Column": (
        "keyword column|Wc",
        "One pattern in an NMF learner's memory. Its acoustic part says how it sounds, and its "
        "conceptual part, Wc, what it stands for. A keyword column holds at least 20% of what was "
        "learned about some keyword.",
    ),
    "Cosine": ("cosine", "How alike two word vectors are: 1 if they point the same way."),
    "Cross-validated": (
        "cross-validat|held-out condition",
        "Scored on data that the fit did not see, a part at a time.",
    ),
    "Effect size": (
        "effect size|d = |number is d",
        "The difference, in standard deviations over replicates (d). It grows as replicates agree, "
        "so its size cannot be set beside that of an effect over people (d or g).",
    ),
    "F": (
        "F of|F against|best F",
        "The harmonic mean of precision and recall. Best F takes the threshold at which F is "
        "highest. That needs the gold lexicon, so no learner could choose it.",
    ),
    "Gold lexicon": (
        "gold lexicon",
        "The list of which words name which objects. Precision is the share of a learner's pairs "
        "that are on it, and recall the share of its pairs that the learner has.",
    ),
    "Interval": (
        "interval|% CI",
        "A confidence interval (CI), shown in square brackets or as a line or band. It covers only "
        "the variation that it is said to be over; unless another is named, that of replicates.",
    ),
    "Keyword": ("keyword", "The word of an utterance whose referent the learner is shown."),
    "Lead": (
        "lead of|no lead",
        "How much better the chosen condition did than the one that it is set against. The best of "
        "many is partly lucky, so it is chosen on some data and measured on others.",
    ),
    "Negative log-likelihood": (
        "og-likelihood",
        "How surprised a learner is by people's answers: minus the log of the chance that it gave "
        "each, summed. Less is better.",
    ),
    "Listening": (
        "listening",
        "A learner's familiarity with a test sound. If there was a familiarisation, what the sound "
        "had before that is taken off. Each kind of learner has its own scale. Infants listen "
        "longer sometimes to what is familiar, and sometimes to what is new.",
    ),
    "Margin": (
        "margin",
        "The smallest difference that would matter, as the scenario gives it. Two conditions are "
        "called alike only if an equivalence test puts their difference within it.",
    ),
    "Noise floor": (
        "noise floor",
        "The error that a perfect model would have, as people's shares come from samples.",
    ),
    "Over": (
        "differs from 0|differs somewhere",
        "For what a result holds. Over replicates, it holds for these very test items. Each "
        "further row also takes the items, the words or the speakers to be only a sample. The "
        "verdict rests on the row that is marked.",
    ),
    "Points": (r"\d points", "Percentage points: 90% against 85% is a difference of 5 points."),
    "Percentile": (
        "percentile",
        "The 10th is the value below which a tenth of the replicates lie.",
    ),
    "Probe": ("probe", "A measurement that looks at a learner without changing it."),
    "Prototype": (
        "prototype",
        "A typical look, found among the training pictures without their labels. A learner sees a "
        "picture as its likeness to the nearest prototypes.",
    ),
    "R²": ("R²", "The share of the variance that a regression explains."),
    "Replicate": (
        "replicate",
        "One repeat of the study with other random numbers, such as another order of utterances "
        "and another starting memory. It is a simulated learner, with its own values of any "
        "settings that are drawn, and no sample of real children.",
    ),
    "Schedule": ("schedule", "The script of who says what, and when."),
    "Silhouette": (
        "silhouette",
        "How much nearer a column is to its own cluster than to the next, from -1 to 1.",
    ),
    "Slope": (
        "slope",
        "How much a measure changes along the straight line that fits it best, for a given rise in "
        "a setting.",
    ),
    "Surprise": (
        "surprise",
        "The share of a learner's support for a sound that goes to any object but the one shown.",
    ),
    "Symmetric KL": (
        "symmetric KL",
        "Kullback-Leibler divergence, taken both ways: how unlike two columns sound.",
    ),
    "Test-only speakers": (
        "test-only",
        "Speakers kept out of all training. The others are trainable: they are tested on new "
        "utterances, in a voice that the learner may have heard.",
    ),
    "t-SNE": ("t-SNE", "A way to lay points out in a plane so that near neighbours stay near."),
    "Yoked": (
        "yoke",
        "A yoked learner overhears what a caregiver says to another learner. It gets the same "
        "input, but the input does not react to it.",
    ),
}


def terms_in(text: str) -> dict[str, str]:
    return {
        term: meaning
        for term, (pattern, meaning) in _TERMS.items()
        if re.search(rf"\b(?:{pattern})", text, re.I)
    }

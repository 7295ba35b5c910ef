"""What the report's words mean. A page explains those that it uses."""

import re

from firstwords.encoders.basics.notes import note, series
from firstwords.simulation.folders.record import FitRecord, RunRecord
from firstwords.simulation.methods.paper import Paper
from firstwords.simulation.scenario.components import built_in

# Each term, with the pattern that finds it and its meaning.
_TERMS = {
    "ABX score": (
        "ABX",
        "How often a sound, X, is nearer to a sound of its own kind, A, than to one of another "
        "kind, B. Guessing gives 0.5.",
    ),
    "Accuracy": (
        "accuracy",
        "The share of held-out test items that a learner gets right, with learning switched off.",
    ),
    "ACORNS paper": (
        "ACORNS",
        "The study by Gubian, Bergmann and Boves (2010) of an NMF learner, in the project "
        "Acquisition of Communication and Recognition Skills.",
    ),
    "Activation": (
        "activation",
        "How strongly a sound calls up a keyword, or a column of a memory.",
    ),
    "Adjusted p": (
        "Holm|adjusted p",
        "A p value corrected, by Holm's method, for all the tests that the scenario declares.",
    ),
    "AIC": ("AIC", "Akaike's information criterion, which charges a fit for each free parameter."),
    "AUC": (
        "AUC",
        "The chance that a word which the child goes on to say is ranked above one which the "
        "child does not. Guessing gives 0.5.",
    ),
    "Average precision": (
        "average precision",
        "How early the other words of a word's category come among its nearest neighbours. It is "
        "1 if they all come first. The formula of the ISA paper, by Baroni, Lenci and Onnis, "
        "divides by the size of the category, the word included.",
    ),
    "Best F": (
        r"best F\b",
        "F at the threshold that makes it highest. That needs the gold lexicon, so no learner "
        "could choose it.",
    ),
    "CDI": ("CDI", "A Communicative Development Inventory: a checklist of the words a child says."),
    "Chance": ("chance", "What guessing would score on the same items."),
    "CHAT": ("(?-i:CHAT)", "The format of the transcripts in CHILDES."),
    "Checkpoint": ("checkpoint", "A point in a run at which the learner is measured."),
    "CHILDES": ("CHILDES", "The Child Language Data Exchange System, a collection of transcripts."),
    "Codebook": (
        "codebook",
        "A set of typical sound frames, learned without labels. Speech reaches a learner as "
        "counts of which follows which.",
    ),
    "Column": (
        "keyword column|Wc|NMF memory",
        "One pattern in an NMF learner's memory. Its acoustic part says how it sounds, and its "
        "conceptual part, Wc, what it stands for. A keyword column holds at least 20% of what was "
        "learned about some keyword.",
    ),
    "Concept": (
        "translation equivalent",
        "The thing that words name. Two words for one concept, in two languages, are a pair of "
        "translation equivalents.",
    ),
    "Condition": (
        "condition",
        "One of the cases that are compared: a learner under a schedule, at one level of any "
        "setting that is swept. In an experiment on people or in the lab, a kind of trial or a "
        "design.",
    ),
    "Cosine": ("cosine", "How alike two word vectors are: 1 if they point the same way."),
    "Counterbalanced": (
        "counterbalanc",
        "Rotated over the replicates, so that each order or list is used equally often.",
    ),
    "Cross-validated": (
        "cross-validat|held-out condition",
        "Scored on data that the fit did not see, a part at a time.",
    ),
    "d": (
        r"d = |d\)|number is d",
        "An effect size: the difference, in standard deviations over replicates. It grows as "
        "replicates agree, so unless they are simulated infants, it cannot be set beside an "
        "effect over people.",
    ),
    "Dev items": (
        r"dev\b",
        "Held-out items on which a choice is made, so that the test items can measure it fairly.",
    ),
    "F": (r"(?-i:F)\b", "The harmonic mean of precision and recall, from 0 to 1."),
    "Familiarisation": (
        "familiarisation",
        "What an infant or a learner hears in the lab before the test trials.",
    ),
    "Fold": (r"folds?\b", "One of the parts into which data are dealt, to be held out in turn."),
    "Forced choice": (
        "forced.choice",
        "A test that offers the right thing among a few wrong ones, the foils.",
    ),
    "g": (
        "g is|pooled g|Hedges",
        "Hedges' effect size: a difference over the standard deviation between infants, corrected "
        "for a small sample.",
    ),
    "Gold lexicon": ("gold lexicon", "The list of which words name which objects."),
    "Held out": ("held.out", "Kept out of learning or fitting, and used only to test."),
    "Interval": (
        "interval|% CI",
        "A confidence interval (CI), shown in square brackets or as a line or band. It covers "
        "only the variation that it is said to be over; unless another is named, that of "
        "replicates.",
    ),
    "IPA": ("IPA", "The International Phonetic Alphabet."),
    "ISA": (
        "ISA",
        "Incremental Semantic Analysis, a way to learn word vectors. The ISA paper is that of "
        "Baroni, Lenci and Onnis (2007).",
    ),
    "Item": (r"items?\b", "One question of a test, such as an utterance or a word."),
    "Keyword": ("keyword", "The word of an utterance whose referent the learner is shown."),
    "Lead": (
        "lead of|no lead",
        "How much better the chosen condition did than the one that it is set against. The best "
        "of many is partly lucky, so it is chosen on some data and measured on others.",
    ),
    "Learner": ("learner", "A model that learns, under the name that the scenario gives it."),
    "Listening": (
        "(?<!while )listening(?! time)",
        "A learner's familiarity with a test sound. If there was a familiarisation, what the "
        "sound had before that is taken off. Each kind of learner has its own scale. Infants "
        "listen longer sometimes to what is familiar, and sometimes to what is new.",
    ),
    "Margin": (
        "margin",
        "The smallest difference that would matter, as the scenario gives it. Two conditions are "
        "called alike only if an equivalence test puts their difference within it. That takes a "
        "90% interval which, near the end of a scale, is widened further than the 95% one.",
    ),
    "MetaLab": ("MetaLab", "An open collection of meta-analyses of experiments on infants."),
    "MFCCs": (
        "MFCC",
        "Mel-frequency cepstral coefficients, a standard description of each moment of a sound. "
        "Plain MFCCs are the sound as it is before any learning.",
    ),
    "Negative log-likelihood": (
        "og-likelihood",
        "How surprised a learner is by people's answers: minus the log of the chance that it gave "
        "each, summed. Less is better.",
    ),
    "NMF": (
        "NMF",
        "Non-negative matrix factorisation, which explains each input as a sum of patterns.",
    ),
    "Noise floor": (
        "noise floor",
        "The error that a perfect model would have, as people's shares come from samples.",
    ),
    "Non-incremental": (
        "non-incremental",
        "Fitted afresh to all that was heard, and so a baseline and no model of learning.",
    ),
    "Onset": ("onset", "The start of a new block or stage of a schedule."),
    "Over": (
        "differs from 0|differs somewhere",
        "For what a result holds. Over replicates, it holds for these very test items. Each "
        "further row also takes the items, the words or the speakers to be only a sample. The "
        "verdict rests on the row that is marked.",
    ),
    "p": (
        "p [=<]|p value",
        "The chance of a result at least this large if there were no effect. A test passes below "
        "0.05. “Not shown” says that it did not pass, and not that there is no effect.",
    ),
    "Peekbank": ("Peekbank", "An open collection of children's looks at pictures that are named."),
    "Percentile": (
        "percentile",
        "The 10th is the value below which a tenth of the replicates lie.",
    ),
    "Points": (r"\d points", "Percentage points: 90% against 85% is a difference of 5 points."),
    "Precision and recall": (
        "(?<!average )precision",
        "Precision is the share of what a learner found that is right. Recall is the share of "
        "what is right that it found.",
    ),
    "Probe": ("probe", "A measurement that looks at a learner without changing it."),
    "Prototype": (
        "prototype",
        "A typical look, found among the training pictures without their labels. A learner sees a "
        "picture as its likeness to the nearest prototypes.",
    ),
    "Random vectors": (
        "random vectors",
        "A control with no learning, which takes the learner's place.",
    ),
    "Replicate": (
        "replicate",
        "One repeat of the study with other random numbers, such as another order of utterances "
        "and another starting memory. It is a simulated learner, with its own values of any "
        "settings that are drawn, and no sample of real children.",
    ),
    "RI": (r"RI\b", "Random Indexing, which adds up a random vector for each word of a context."),
    "Root mean square distance": (
        "root mean square",
        "The typical gap between our figures and the published ones, in the measure's units. It "
        "is 0 if they all agree.",
    ),
    "Run": (r"runs?\b", "One replicate of one condition."),
    "R²": ("R²", "The share of the variance that a regression explains."),
    "Scenario": ("scenario", "The description of the study, which ends this page."),
    "Schedule": ("schedule", "The script of who says what, and when."),
    "Seed": (r"seed\b", "The number from which everything random in the study follows."),
    "Sign test": ("sign test|by signs", "A test that counts only which way each difference goes."),
    "Silhouette": (
        "silhouette",
        "How much nearer a column is to its own cluster than to the next, from -1 to 1.",
    ),
    "Slope": (
        "slope",
        "How much a measure changes along the straight line that fits it best, for a given rise "
        "in a setting.",
    ),
    "SNR": ("SNR", "The signal-to-noise ratio, in decibels (dB). Lower is noisier."),
    "Surface cues": (
        "surface cues",
        "What needs no learner: a word's frequency, spread over transcripts, recency, length and "
        "part of speech, its use alone or at the end of an utterance, and the length of its "
        "utterances.",
    ),
    "Surprise": (
        "surprise",
        "The share of a learner's support for a sound that goes to any object but the one shown.",
    ),
    "Symmetric KL": (
        "symmetric KL",
        "Kullback-Leibler divergence, taken both ways: how unlike two columns sound.",
    ),
    "t-SNE": ("t-SNE", "A way to lay points out in a plane so that near neighbours stay near."),
    "Tagged words": (
        r"[a-z:]+\|\w",
        "In n|dog, what stands before the bar is the part of speech: n for a noun, v for a verb.",
    ),
    "Test-only speakers": (
        "test-only",
        "Speakers kept out of all training. The others are trainable: they are tested on new "
        "utterances, in a voice that the learner may have heard.",
    ),
    "Tokens and types": (
        "token",
        "Each use of a word is a token, and each distinct word is a type. In segmentation, a "
        "token is right if both its ends are, and a boundary is one cut.",
    ),
    "Trust": ("trust", "The weight that a learner has come to give a social cue, from 0 to 1."),
    "UCI repository": ("UCI", "A collection of data sets at the University of California, Irvine."),
    "Verdict": ("verdict", "The answer to a hypothesis."),
    "WOLVES": ("WOLVES", "A published model of cross-situational word learning."),
    "Word vector": (
        "vector|word space",
        "A list of numbers that a learner builds for a word from its contexts. Words that are "
        "used alike get vectors that are near.",
    ),
    "Words known": (
        "words known",
        "The number of tested words whose score reaches the probe's criterion. methods.md gives "
        "both.",
    ),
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


def learners_of(record: RunRecord | FitRecord) -> list[tuple[str, str]]:
    """The names of the learners of each kind, with the first sentence that the Methods give it."""
    if isinstance(record, FitRecord):
        designs = [] if record.is_of_looks else [record.scenario.learners]
    else:
        designs = [point.scenario.learners for point in record.points]
    names_of_kind: dict[str, dict[str, None]] = {}
    for learners in designs:
        for name, options in learners.items():
            names_of_kind.setdefault(options["kind"], {})[name] = None
    return [(series(list(names)), _what_is(kind, record)) for kind, names in names_of_kind.items()]


def _what_is(kind: str, record: RunRecord | FitRecord) -> str:
    if ours := built_in("learners", kind):
        first_sentence = ours.about.partition(". ")[0].removesuffix(".")
        return Paper().worded(note(f"{first_sentence}."))
    own = record.own_kinds.get(kind)
    return own.about if own and own.about else "It was a memory of this study's own."

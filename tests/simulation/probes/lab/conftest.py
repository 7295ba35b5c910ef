import pytest

MODELS = '''
from collections import Counter

from firstwords.agents import Memory


class Counting(Memory):
    """Its familiarity is how often it has heard the words."""

    def __init__(self, options=None, seed=0):
        super().__init__(options, seed)
        self.heard = Counter()

    def learn(self, utterance):
        self.heard.update(utterance.words)

    def familiarity(self, utterance):
        return sum(self.heard[word] for word in utterance.words)


class Sparse(Counting):
    """It gives no score of 0."""

    def learn(self, utterance):
        self.heard.update((word, x) for word in utterance.words for x in utterance.visual)

    def keyword_scores(self, utterance):
        scores = Counter()
        for (word, thing), count in self.heard.items():
            scores[thing] += count * utterance.words.count(word)
        return +scores
'''


@pytest.fixture
def lab(tmp_path):
    """A scenario with one visit. At home, `look X` is said five times of each of four things."""
    (tmp_path / "lab_models.py").write_text(MODELS)
    home = [f"look {x},{x},train" for x in ("ball", "cup", "dog", "shoe")] * 5
    (tmp_path / "home.csv").write_text("\n".join(["words,keywords,split", *home]))

    def scenario(kind, table, learner="tally", probe=None, **keys):
        (tmp_path / "stimuli.csv").write_text(table)
        own = learner[0].isupper()
        return {
            "replicates": 2,
            "corpus": {"path": str(tmp_path / "home.csv")},
            "learners": {"infant": {"kind": f"lab_models:{learner}" if own else learner}},
            "schedules": {"home": {"order": "shuffled"}},
            "probes": [{"kind": kind, "stimuli": str(tmp_path / "stimuli.csv"), **(probe or {})}],
        } | keys

    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path)
        yield scenario

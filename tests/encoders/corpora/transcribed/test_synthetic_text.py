import numpy as np
import pytest
from sklearn.metrics import average_precision_score

from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.corpora.transcribed.synthetic_text import SyntheticText
from firstwords.encoders.corpora.wordlists import find_words


def generate(seed=1, **options):
    return SyntheticText(SyntheticText.Options(**options), seed).read()


def similarities(corpus, name, tokens=None):
    """The cosines of the listed words' context counts, five words each side, and their classes."""
    ids, vocabulary = corpus.symbols.ids[:tokens], corpus.symbols.vocabulary
    counts = np.zeros((len(vocabulary),) * 2)
    for lag in range(1, 6):
        np.add.at(counts, (ids[lag:], ids[:-lag]), 1)
    rows = (counts + counts.T)[[vocabulary.index(word) for word in corpus.word_lists[name]]]
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    return rows @ rows.T, np.array(list(corpus.word_lists[name].values()))


def precision(*arguments):
    cosines, classes = similarities(*arguments)
    return np.mean(
        [
            average_precision_score(np.delete(classes == classes[i], i), np.delete(row, i))
            for i, row in enumerate(cosines)
        ]
    )


def test_the_seed_decides_the_corpus():
    first, same, other = (generate(seed, tokens=2000).digest for seed in (1, 1, 2))
    assert first == same != other


@pytest.mark.parametrize(("tokens", "types"), [(30_000, 300), (100_000, 5000)])
def test_the_corpus_has_the_size_asked_for(tokens, types):
    corpus = generate(tokens=str(tokens), types=types, transcripts=5)
    assert tokens <= len(corpus.symbols.ids) < tokens + 10
    assert np.count_nonzero(corpus.symbols.frequencies) == len(set(corpus.symbols.vocabulary))
    assert len(corpus.symbols.vocabulary) == types
    assert corpus.table["age"].is_monotonic_increasing
    assert corpus.table["transcript"].nunique() == 5


def test_every_listed_word_is_said():
    corpus = generate()
    listed = [word for words in corpus.word_lists.values() for word in words]
    assert list(find_words(listed, corpus).values()) == listed
    assert corpus.synthetic


@pytest.mark.parametrize("name", ["nouns", "verbs"])
def test_categories_are_learned_gradually_and_not_from_noise(name):
    corpus = generate()
    early, late = precision(corpus, name, 20_000), precision(corpus, name)
    assert precision(generate(noise=1), name) + 0.05 < early < late - 0.2
    assert late < 0.95


def test_people_are_most_like_animals():
    cosines, classes = similarities(generate(), "nouns")
    people = cosines[classes == "people"].mean(axis=0)
    assert max(set(classes) - {"people"}, key=lambda x: people[classes == x].mean()) == "animals"


def test_an_absurd_size_is_refused():
    with pytest.raises(InputError, match="20000000"):
        generate(tokens=10**9)

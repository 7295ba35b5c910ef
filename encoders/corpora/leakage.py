"""What training and test share: a fault for recordings, a note for everything else."""

from dataclasses import replace

import numpy as np

from firstwords.encoders.basics.errors import listing, refuse
from firstwords.encoders.basics.notes import Note, note
from firstwords.encoders.basics.wording import prose
from firstwords.encoders.corpora.copies import linked, same_speech
from firstwords.encoders.corpora.split import PARTS, TEST, TRAIN
from firstwords.encoders.corpus import Corpus
from firstwords.encoders.symbols import Symbols


def refuse_shared_recordings(corpus: Corpus, parts: np.ndarray) -> None:
    """No recording, copy of one or overlapping segment may be in two parts of the split."""
    pairs = same_speech(corpus, certain=True)
    if across := sorted({(min(a, b), max(a, b)) for a, b in pairs if parts[a] != parts[b]}):
        ids = corpus.table["id"].to_numpy()
        refuse(
            prose(
                f"{corpus.source}: the same speech is in two parts of the split, so the test would "
                "not be fair. Remove the copies, or have a split drawn that keeps them together, "
                f"with --set 'corpus.split={{share: 0.2}}'. {listing(_copied(corpus, parts))}"
            ).rstrip(),
            [f"{ids[a]} ({PARTS[parts[a]]}) and {ids[b]} ({PARTS[parts[b]]})" for a, b in across],
        )


def among(sounds: Corpus, others: Corpus) -> np.ndarray:
    """Which of these sounds are the same speech as one of the others."""
    contents, paths = {x.content for x in sounds.clips}, {x.path.resolve() for x in sounds.clips}
    near = [x for x in others.clips if x.content in contents or x.path.resolve() in paths]
    units = [
        x.symbols[row] for x in (sounds, others) if x.medium == "units" for row in range(len(x))
    ]
    both = replace(sounds, clips=(*sounds.clips, *near), symbols=Symbols.of(units))
    same = linked(len(both.clips) or len(units) or len(sounds), same_speech(both, certain=True))
    return np.isin(same[: len(sounds)], same[len(sounds) :])


def _copied(corpus: Corpus, parts: np.ndarray) -> list[Note]:
    """A note on the held-out items that are copies of training items, if any are."""
    copies = linked(len(corpus), same_speech(corpus))
    copied = np.isin(copies[parts != TRAIN], copies[parts == TRAIN])
    if not copied.any():
        return []
    wording = (
        "{copies} of {items} held-out items ({share:%}) are copies of training items, so "
        "remembering those is enough to get them right."
    )
    counts = {"copies": int(copied.sum()), "items": len(copied)}
    return [note(wording, "shared", **counts, share=round(float(copied.mean()), 2))]


def what_is_shared(corpus: Corpus, parts: np.ndarray) -> list[Note | str]:
    """What the test items have in common with training."""
    train, test = np.flatnonzero(parts == TRAIN), np.flatnonzero(parts == TEST)
    if not len(test):
        return []
    shares = {}
    nouns = {"speaker": "speaker", "text": "sentence", "transcript": "transcript"}
    for column, noun in nouns.items():
        if column in corpus.table and len(corpus.factor(column)[1]) > 1:
            codes = corpus.factor(column)[0]
            shares[noun] = round(float(np.isin(codes[test], codes[train]).mean()), 2)
    listed = ", ".join(f"their {noun} ({{{noun}:%}})" for noun in shares)
    shared = Note(f"Test items share with the training part: {listed}.", shares, "shared")
    notes: list[Note | str] = [*([shared] if shares else []), *_copied(corpus, parts)]
    taught = {word for row in train for word in corpus.keywords[row]}
    tested = {word for row in test for word in corpus.keywords[row]}
    if never := [word for word in corpus.keyword_names if word in tested - taught]:
        wording = "Keywords that occur only in test, and cannot be learned: {which}."
        notes.append(note(wording, "shared", which=listing(never)))
    if untested := [word for word in corpus.keyword_names if word in taught - tested]:
        notes.append(
            note("Keywords with no test item: {which}.", "shared", which=listing(untested))
        )
    return notes

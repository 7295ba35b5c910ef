"""The coded pictures of a dataset: which is shown next, and which a test offers.

A test utterance's line-up has its own picture, if it has one. An answer to a caregiver is among
training pictures. Infant experiments and the `lexicon` probe have one line-up for each replicate,
in which an object that is no keyword of the corpus gets a feature of its own, and no picture.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy import sparse

from firstwords.encoders.basics.names import digest, rng_for
from firstwords.encoders.basics.notes import Note
from firstwords.encoders.corpora.split import TRAIN
from firstwords.encoders.corpus import Corpus
from firstwords.encoders.pictures import account
from firstwords.encoders.pictures.features import Album
from firstwords.encoders.pictures.options import PictureOptions
from firstwords.encoders.pictures.prototypes import Prototypes, usual_count
from firstwords.encoders.pictures.split import Pools, divide_pictures
from firstwords.encoders.utterance import Visual

FEATURE = "prototype "  # starts the name of each

Dealer = Callable[[str, int], int]  # from a keyword and a row of the corpus, to a picture


@dataclass(frozen=True, eq=False)
class Gallery:
    keywords: list[str]
    mark: str  # of these prototypes, so that a saved learner never takes them for others
    codes: sparse.csr_array  # pictures x prototypes
    usual: np.ndarray  # the mean code of the training pictures
    pools: Pools
    shows: list[frozenset[str]]  # the keywords of each picture and of its copies
    # For each row of the corpus: its part, its keywords, and its own picture or -1.
    parts: np.ndarray
    said: list[tuple[str, ...]]
    own: np.ndarray
    # The next two are there only if there are images, and results may show them.
    thumbnails: dict[int, np.ndarray]  # of the held-out pictures or, for the live view, of all
    looks: np.ndarray | None  # of each prototype: a blend of the training pictures near it
    withheld: bool  # whether there are images, which results may not show
    notes: tuple[Note, ...]

    @classmethod
    def of(
        cls,
        album: Album,
        corpus: Corpus,
        parts: np.ndarray,
        options: PictureOptions,
        seed: int,
        shown_live: bool = False,
    ) -> "Gallery":
        keywords = corpus.keyword_names
        side, pools = divide_pictures(album, keywords, parts, options, seed)
        distinct = np.unique(album.copies, return_index=True)[1]
        training = np.sort(distinct[side[distinct] == TRAIN])
        count = options.prototypes or usual_count(len(keywords))
        typical = Prototypes.fit(album.features[training], count, len(keywords), seed)
        starts = typical.starts(album.features)
        codes = typical.codes(starts)
        own, showing = np.full(len(corpus), -1), defaultdict[int, set[str]](set)
        for i, picture in enumerate(album.pictures):
            own[[row for row in picture.rows if parts[row] == side[i]]] = i
            showing[album.copies[i]].update(picture.keywords)
        shows = [frozenset(showing[copy]) for copy in album.copies]
        thumbnails, looks = {}, None
        # A blend of a few pictures gives them away too, so it also waits to be asked for.
        allowed = options.thumbnails or album.public or shown_live
        if allowed and (small := album.thumbnails) is not None:
            thumbnails = {
                i: small[i] for i in np.flatnonzero(shown_live | (side != TRAIN)).tolist()
            }
            weights = starts[training].T.astype(np.float32)
            blends = weights @ small[training].reshape(len(training), -1)
            blends /= weights.sum(axis=1)[:, None].clip(1e-30)
            looks = blends.reshape(-1, *small.shape[1:])
        notes = (
            *album.notes,
            *account.split_notes(album, parts, side, options),
            *account.showing_notes(album, corpus, side, own),
            account.code_note(typical),
        )
        mark = digest(album.features[training], count, seed)[:6]
        return cls(
            keywords,
            mark,
            codes,
            codes[training].mean(axis=0),
            pools,
            shows,
            parts,
            corpus.keywords,
            own,
            thumbnails,
            looks,
            album.thumbnails is not None and not allowed,
            notes,
        )

    @cached_property
    def features(self) -> list[str]:
        return [f"{FEATURE}{self.mark}-{i + 1}" for i in range(self.codes.shape[1])]

    @cached_property
    def digest(self) -> str:
        pools = [x.tolist() for own in self.pools.values() for x in own]
        arrays = self.codes.data, self.codes.indices, self.own, self.looks, self.withheld
        return digest(*arrays, pools, list(map(sorted, self.shows)))

    def typical(self) -> dict[str, dict[str, float]]:
        """The mean code of each keyword's training pictures. It is made with labels, so it serves
        only to read a memory's insides, and never to teach or to test."""
        means = (self.codes[x].mean(axis=0).tolist() for x in self.pools[TRAIN])
        return {
            word: dict(zip(self.features, mean, strict=True))
            for word, mean in zip(self.keywords, means, strict=True)
        }

    def dealer(self, rng: np.random.Generator) -> Dealer:
        """Gives a keyword's picture with a row: the row's own, or else the next of a deck.

        No picture comes twice before all have come. Each keyword's deck has its own seed, so
        schedules that differ in order show the same pictures.
        """
        seed = int(rng.integers(2**32))

        def deck(word: str, pool: np.ndarray) -> Iterator[int]:
            shuffler = rng_for(seed, word)
            while True:
                yield from shuffler.permutation(pool).tolist()

        decks = {x: deck(x, pool) for x, pool in zip(self.keywords, self.pools[TRAIN], strict=True)}

        def deal(word: str, row: int) -> int:
            return int(self.own[row]) if self._has_own(row, word) else next(decks[word])

        return deal

    def look_of(self, picture: int) -> Visual:
        span = slice(*self.codes.indptr[picture : picture + 2])
        names = map(self.features.__getitem__, self.codes.indices[span].tolist())
        return dict(zip(names, self.codes.data[span].tolist(), strict=True))

    def _has_own(self, row: int, word: str) -> bool:
        return row >= 0 and self.own[row] >= 0 and word in self.said[row]

    def line_up(self, seed: int, row: int) -> list[int]:
        """A picture of each keyword, from the row's part of the split; for -1, from the test."""
        part = self.parts[row] if row >= 0 else max(self.pools)
        draws, offered = rng_for(seed, "line-up", int(row)).random(len(self.keywords)), []
        said = self.said[row] if row >= 0 else ()
        for word, pool, draw in zip(self.keywords, self.pools[part], draws, strict=True):
            if word not in said and self._has_several:  # a foil must not show what was named
                fit = np.array([self.shows[i].isdisjoint(said) for i in pool])
                pool = pool[fit] if fit.any() else pool
            own = self._has_own(row, word)
            offered.append(int(self.own[row] if own else pool[int(draw * len(pool))]))
        return offered

    @cached_property
    def _has_several(self) -> bool:
        return any(len(words) > 1 for words in self.shows)


@dataclass(eq=False)
class LineUps:
    """The codes of the pictures that one replicate offers with each row, the same at every look."""

    gallery: Gallery
    seed: int
    _drawn: dict[int, list[int]] = field(default_factory=dict)

    def pictures(self, row: int) -> list[int]:
        if row not in self._drawn:
            self._drawn[row] = self.gallery.line_up(self.seed, row)
        return self._drawn[row]

    def __call__(self, row: int) -> np.ndarray:
        """A score is relative to what the picture gets from an answer that knows no word.
        Otherwise a picture of a common look would beat a rarer one that was named."""
        codes = self.gallery.codes[self.pictures(row)].toarray()
        return codes / (codes @ self.gallery.usual)[:, None]

"""Which utterances are learned from, and which are held out."""

import math
from collections.abc import Sequence
from typing import Annotated, Any, ClassVar, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from firstwords.encoders.basics.describing import Described, Detail, Label, Study, on_text
from firstwords.encoders.basics.errors import InputError, listing
from firstwords.encoders.basics.names import fold, rng_for
from firstwords.encoders.basics.settings import Count, Settings, Several
from firstwords.encoders.basics.wording import prose
from firstwords.encoders.corpora.balance import draw_evenly
from firstwords.encoders.corpora.copies import kept_together, linked
from firstwords.encoders.corpora.sharing import holds_labels
from firstwords.encoders.corpus import SOURCE, Corpus

TRAIN, DEV, TEST = 0, 1, 2
PARTS = ("train", "dev", "test")
DEFAULT_SHARE = 0.2

HeldShare = Annotated[float, Field(ge=0, lt=1)]


class Split(Settings, Described):
    """With no keys: the corpus's `split` column, or else a fifth of speech and none of text.

    When a share is drawn, test-only speakers are set aside first. Every keyword and every speaker
    then gives that share of its utterances, rounded up or down. Where not every total can be met,
    as when utterances have several keywords, keywords come before speakers. A keyword always keeps
    one utterance to be learned from. `dev_speakers` take no part in `rotate`.

    Copies of a recording stay on one side of a drawn split, and count as one utterance. With `by`,
    drawn groups that share a recording stay on one side. With a `split` column, `groups` or
    test-only speakers, a recording in two parts is refused.

    A string of 30 or more units counts as a recording. A shorter one may be the same words said
    again, so with `by`, a `split` column or test-only speakers it may be in two parts.
    """

    details: ClassVar[Sequence[Detail]] = (
        Detail(
            "Each source gave its own end to be held out.",
            when=lambda study: study.last and study.joined,
        ),
        Detail(
            "The split into training and test utterances came with the corpus.",
            when=lambda study: study.held_out == "as given",
        ),
        Detail(
            "We grouped the utterances by a column, and drew about the given share of the groups "
            "to hold out.",
            when=lambda study: study.held_out == "drawn groups",
        ),
        Detail(
            "The held-out utterances were drawn as evenly over speakers and keywords as could be "
            "while keeping any copies together.",
            when=lambda study: study.held_out == "drawn utterances" and study.has_keywords,
        ),
        Detail(
            "The held-out utterances were drawn as evenly over speakers as could be while keeping "
            "any copies together.",
            when=lambda study: study.held_out == "drawn utterances" and not study.has_keywords,
        ),
    )

    per_cell: Annotated[Count | None, Label("the number held out for each speaker and keyword")] = (
        None
    )
    """Hold out this many utterances for each speaker and keyword."""
    share: Annotated[
        HeldShare | None,
        Label(
            "the share held out",
            form="%",
            when=lambda study: study.held_out in ("drawn groups", "drawn utterances"),
        ),
    ] = None
    """Hold out this share, evenly over speakers and keywords."""
    last: Annotated[
        Annotated[float, Field(gt=0, lt=1)] | None,
        Label("the share held out at the end of the corpus", form="%"),
    ] = None
    """Hold out this share at the end of the corpus. Any `dev` is what comes just before."""
    by: Annotated[str | None, Label("the column whose groups were held out")] = None
    """Hold out whole groups of this column (a date, a carrier sentence, `transcript`)."""
    groups: Annotated[Several[str], Label("the groups held out")] = []
    """With `by`: the groups to hold out. Otherwise `share` of the groups are drawn."""
    test_speakers: Annotated[Several[str], Label("the speakers who were only tested")] = []
    """Speakers who are only tested. All their utterances are test items."""
    rotate: Annotated[
        Count | Literal["all-but-one"] | None,
        Label(
            "the number of speakers who were only tested",
            {"all-but-one": "all but the one trained on"},
            unit="in rotation over replicates",
        ),
    ] = None
    """Make this many speakers test-only, and take the next ones in each replicate."""
    dev: Annotated[
        HeldShare,
        Label(
            "the share of the training part set aside for development",
            unit="about",
            form="%",
            optional=True,
        ),
    ] = 0
    """The share of the training part to set aside for choosing settings."""
    dev_speakers: Annotated[Several[str], Label("the speakers set aside for development")] = []
    """Speakers who are only for choosing. All their utterances are `dev` items."""

    @model_validator(mode="after")
    def _one_rule(self) -> Self:
        if self.per_cell and (self.share is not None or self.by):
            raise ValueError("per_cell cannot be combined with share or by: set per_cell to null")
        if self.last and (self.per_cell or self.share is not None or self.by):
            raise ValueError("last cannot be combined with per_cell, share or by")
        if self.groups and (not self.by or self.share is not None):
            raise ValueError("groups needs by, and no share")
        if self.by and self.share == 0 and not self.dev:
            raise ValueError("by does nothing with a share of 0")
        if self.test_speakers and self.rotate:
            raise ValueError("give test_speakers or rotate, not both")
        if both := set(map(fold, self.dev_speakers)) & set(map(fold, self.test_speakers)):
            raise ValueError(f"'{min(both)}' is in both dev_speakers and test_speakers")
        return self

    @property
    def asked(self) -> bool:
        """Whether the user gave a rule, which then takes the place of any `split` column."""
        return bool(self.per_cell or self.last or self.by or self.share is not None)

    @classmethod
    def as_run(cls, study: Study) -> dict[str, Any]:
        """`held_out` names the case of `_hold_out` that applied."""
        asked = study.per_cell or study.last or study.by or study.share is not None
        has_own_split = "split" in study.corpus_columns and (
            study.has_held_out or not on_text(study)
        )
        if has_own_split and not asked:
            held_out = "as given"
        elif study.per_cell or study.last or study.groups:
            held_out = "as named"
        elif study.share == 0 or (on_text(study) and not asked):
            held_out = "nothing"
        else:
            held_out = "drawn groups" if study.by else "drawn utterances"
        return {"held_out": held_out, "share": study.share or DEFAULT_SHARE}


def rank_within(groups: np.ndarray, draws: np.ndarray) -> np.ndarray:
    """Number the members of each group 0, 1, 2... in the order of their draws."""
    order = np.lexsort((draws, groups))
    ranks = np.empty(len(groups), int)
    ranks[order] = np.arange(len(groups)) - np.searchsorted(groups[order], groups[order])
    return ranks


def only_dev(corpus: Corpus, split: Split) -> list[int]:
    return [corpus.level("speaker", name) for name in split.dev_speakers]


def only_tested(corpus: Corpus, split: Split, replicate: int) -> list[int]:
    """The levels of `speaker` that are all test items in this replicate (from 1)."""
    if not split.rotate:
        return [corpus.level("speaker", name) for name in split.test_speakers]
    speakers, count = _rotating(corpus, split)
    if count >= len(speakers):
        names = listing(corpus.factor("speaker")[1][level] for level in speakers)
        raise InputError(
            f"corpus.split.rotate is {split.rotate}, which leaves nobody to train on: "
            f"{corpus.source} has the speakers {names or 'of dev_speakers alone'}."
        )
    return [speakers[((replicate - 1) * count + i) % len(speakers)] for i in range(count)]


def _rotating(corpus: Corpus, split: Split) -> tuple[list[int], int]:
    """The speakers who take turns at being test-only, and how many at a time."""
    speakers = sorted(set(range(len(corpus.factor("speaker")[1]))) - set(only_dev(corpus, split)))
    if split.rotate == "all-but-one":
        return speakers, max(1, len(speakers) - 1)
    return speakers, split.rotate or 0


def rotation_cycle(corpus: Corpus, split: Split) -> int:
    """After how many replicates the same speakers are test-only again."""
    speakers, count = _rotating(corpus, split)
    return len(speakers) // math.gcd(len(speakers), count)


def divide(corpus: Corpus, split: Split, seed: int, replicate: int = 1) -> tuple[np.ndarray, str]:
    """The part (TRAIN, DEV or TEST) of each utterance, and a sentence on how it was decided."""
    speaker, names = corpus.factor("speaker")
    unheard, choosing = only_tested(corpus, split, replicate), only_dev(corpus, split)
    heard = ~np.isin(speaker, unheard + choosing)
    parts, how = _hold_out(corpus, np.flatnonzero(heard), split, rng_for(seed, "split"))
    parts[~heard] = TEST
    if unheard:
        who = (
            prose("rotating over replicates")
            if split.rotate
            else listing(names[i] for i in unheard)
        )
        how += prose(f"; test-only speakers: {who}")
    if choosing:
        parts[np.isin(speaker, choosing)] = DEV
        how += prose(f"; dev-only speakers: {listing(names[i] for i in choosing)}")
    train = np.flatnonzero(parts == TRAIN)
    if split.dev and len(train):
        if split.last:
            dev = _last(corpus, train, split.dev)
        else:
            dev = _draw(corpus, train, split.by, split.dev, rng_for(seed, "dev"))
        if not len(dev):
            raise _too_few(corpus, f"{split.dev:.0%} of the training part as dev")
        parts[dev] = DEV
        how += prose(f"; {split.dev:.0%} of the training part as dev")
    if not (parts == TRAIN).any():
        raise InputError(f"{corpus.source}: nothing is left to train on. Change corpus.split.")
    return parts, prose(f"Held out: {how}.")


def _hold_out(
    corpus: Corpus, rows: np.ndarray, split: Split, rng: np.random.Generator
) -> tuple[np.ndarray, str]:
    """The parts before test-only speakers and dev. `rows` are those of the other speakers."""
    share = DEFAULT_SHARE if split.share is None else split.share
    if "split" in corpus.table and not split.asked:
        codes, levels = corpus.factor("split")
        if "" in levels:
            raise InputError(
                f"only some sources of {corpus.source} have a split column. Give all of them one, "
                "or replace it with a rule, as in --set corpus.split.share=0.2."
            )
        named = np.array([PARTS.index(x) for x in levels])
        return named[codes], prose("as the corpus's split column says")
    if split.per_cell:
        held = _per_cell(corpus, rows, split.per_cell, rng)
        how = prose(f"{split.per_cell} utterances for each speaker and keyword")
    elif split.last:
        held = _last(corpus, rows, split.last)
        how = prose(f"the last {split.last:.0%} of the utterances")
        how += prose(" of each source") if corpus.joined else ""
    elif share == 0 or (corpus.medium == "text" and not split.asked):
        held, how = rows[:0], prose("nothing of the training speakers")
    elif split.by:
        if split.groups:
            held = np.flatnonzero(corpus.matching({split.by: split.groups}))
        else:
            held = _draw(corpus, rows, split.by, share, rng)
        codes, levels = corpus.factor(split.by)
        groups = [levels[i] for i in np.unique(codes[held])]
        labels = corpus.synthetic or holds_labels(fold(split.by), levels)
        how = prose(f"whole groups of {split.by} ({listing(groups) if labels else len(groups)})")
    else:
        held = _draw(corpus, rows, None, share, rng)
        if not len(held) and len(rows) == len(corpus):
            raise _too_few(corpus, f"{share:.0%}")
        drawn = len(held) / max(len(rows), 1)
        over = prose("speakers and keywords") if corpus.keyword_names else "speakers"
        how = prose(f"{drawn:.0%} of the utterances, spread over {over}")
    if "split" in corpus.table:
        how += prose(", in place of the corpus's split column")
    parts = np.full(len(corpus), TRAIN)
    parts[held] = TEST
    return parts, how


def _last(corpus: Corpus, rows: np.ndarray, share: float) -> np.ndarray:
    """The end of a joined corpus may be all of one source, so each gives its own."""
    source = corpus.factor(SOURCE)[0][rows] if corpus.joined else np.zeros(len(rows), int)
    from_the_end = rank_within(source, -rows)
    return rows[from_the_end < np.round(share * np.bincount(source))[source]]


def _too_few(corpus: Corpus, what: str) -> InputError:
    return InputError(
        f"{corpus.source} has too few distinct utterances to hold out {what} and still teach every "
        f"keyword. {_count_as_one(corpus)} count as one. Add utterances, choose the parts "
        "with a split column, or hold out nothing with corpus.split.share=0."
    )


def _count_as_one(corpus: Corpus) -> str:
    shared = prose("Utterances with the same picture, copies") if corpus.same_picture else "Copies"
    return prose(f"{shared} and overlapping segments")


def _draw(
    corpus: Corpus, rows: np.ndarray, by: str | None, share: float, rng: np.random.Generator
) -> np.ndarray:
    """A share of these rows: of their groups in the column `by`, or else evenly."""
    if not by:
        return draw_evenly(corpus, rows, linked(len(corpus), kept_together(corpus)), share, rng)
    codes, levels = corpus.factor(by)
    pairs = np.array(kept_together(corpus, certain=True), int)
    group = linked(len(levels), codes[pairs])[codes[rows]]
    order = rng.permutation(np.unique(group))
    return rows[np.isin(group, order[: max(1, round(share * len(order)))])]


def _per_cell(corpus: Corpus, rows: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    copies = linked(len(corpus), kept_together(corpus))
    distinct = rows[np.unique(copies[rows], return_index=True)[1]]
    cell = corpus.cells[distinct]
    sizes = np.bincount(cell)[cell]
    if (sizes <= count).any():
        row, size = distinct[sizes <= count][0], sizes[sizes <= count][0]
        raise InputError(
            f"corpus.split.per_cell is {count}, but in {corpus.source} speaker "
            f"'{corpus.table['speaker'].iloc[row]}' says '{'|'.join(corpus.keywords[row])}' only "
            f"{size} times{', copies aside' if len(distinct) < len(rows) else ''}, which leaves "
            "none to learn from. Lower it, or use --set 'corpus.split={share: 0.2}'."
        )
    drawn = distinct[rank_within(cell, rng.random(len(corpus))[distinct]) < count]
    return rows[np.isin(copies[rows], copies[drawn])]

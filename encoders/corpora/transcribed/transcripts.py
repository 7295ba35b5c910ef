"""What the readers of transcripts share: their options, the kind of token, and the corpus."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal, Self

import numpy as np
import pandas as pd
from pydantic import Field, model_validator

from firstwords.encoders.basics.describing import Detail, Label
from firstwords.encoders.basics.errors import InputError, listing
from firstwords.encoders.basics.settings import Several
from firstwords.encoders.basics.wording import prose
from firstwords.encoders.corpora.reader import FileOptions, Reader, TextOptions
from firstwords.encoders.corpus import LANGUAGE, SENTENCE_TYPE, UTTERANCE_ID, Corpus
from firstwords.encoders.symbols import Symbols

ENOUGH_TAGGED = 0.9
NO_WORDS = prose("utterances with no words (silent, unintelligible or not transcribed)")
SURFACE = prose("Tokens are surface words in lower case, not lemmas, and have no part of speech")


class TranscriptOptions(FileOptions, TextOptions):
    roles: Annotated[
        Several[str],
        Label(
            "the roles whose speech was heard", when=lambda study: "role" in study.corpus_columns
        ),
    ] = Field(default=["adults"], min_length=1)
    """Whose speech is heard: `adults`, `all`, or roles, as in `[Mother]` or `[adults, Sister]`."""
    tokens: Annotated[
        Literal["auto", "lemmas", "surface"], Label("the kind of token asked for", optional=True)
    ] = "auto"
    """`lemmas` (`n|dog`) or `surface` words (`dogs`). `auto` takes lemmas if nine utterances in
    ten have them, unless the words are to become phonemes."""

    @model_validator(mode="after")
    def _speech_is_inflected(self) -> Self:
        if self.phonemise and self.tokens == "auto":
            vars(self)["tokens"] = "surface"
        return self


def choose_lemmas(
    options: TranscriptOptions, tagged: int, untagged: int, tags: str, notes: list[str]
) -> bool:
    """Whether the whole corpus is read as lemmas, given how many utterances have `tags`."""
    if options.tokens == "surface":
        notes.append(f"{SURFACE}.")
        return False
    if not tagged:
        if options.tokens == "lemmas":
            raise InputError(
                f"{options.path}: none of the chosen speakers' utterances has {tags}. "
                "Set corpus.tokens to surface to read the words as they were said."
            )
        notes.append(f"{SURFACE}, because no utterance has {tags}.")
        return False
    share = prose(f"{tagged:,} of {tagged + untagged:,} utterances have {tags}")
    if options.tokens == "auto" and tagged < ENOUGH_TAGGED * (tagged + untagged):
        notes.append(
            f"{SURFACE}, because only {share}. "
            "Set corpus.tokens to lemmas to read those utterances alone."
        )
        return False
    if untagged:
        notes.append(f"Only {share}, and the others are left out. corpus.tokens=surface reads all.")
    return True


def unknown_tags_note(tags: Counter[str]) -> list[str]:
    found = listing(f"{tag} ({n:,})" for tag, n in tags.most_common())
    return (
        [prose(f"Words with these unknown tags have the part of speech x: {found}.")]
        if tags
        else []
    )


def anonymous(ids: Sequence[str], transcripts: Sequence[str]) -> dict[str, Any]:
    """The columns of files that say nothing of who speaks, or to whom."""
    return {
        "id": ids,
        "speaker": ["unknown"] * len(ids),
        "role": [""] * len(ids),
        "child": [""] * len(ids),
        "age": np.full(len(ids), np.nan),
        "transcript": transcripts,
    }


def text_corpus(
    source: object,
    columns: Mapping[str, Any],
    symbols: Symbols,
    *,
    tagged: bool,
    left_out: Mapping[str, int],
    notes: Sequence[str],
) -> Corpus:
    """A corpus of the utterances that have tokens. `columns` has a value for every utterance."""
    rows = np.flatnonzero(symbols.lengths)
    counts = Counter(left_out)
    counts[NO_WORDS] += len(symbols) - len(rows)
    if not len(rows):
        why = listing(f"{n:,} {what}" for what, n in counts.items() if n)
        raise InputError(
            f"{source}: there are no words to learn from. Left out: {why or 'nothing'}."
        )
    table: dict[str, Any] = {}
    for name, values in columns.items():
        if name == "age":
            table[name] = np.asarray(values, float)[rows]
        elif name == "id":
            table[name] = np.asarray(values, object)[rows].tolist()
        elif name not in (SENTENCE_TYPE, UTTERANCE_ID, LANGUAGE) or any(values):
            codes, levels = pd.factorize(np.asarray(values, object)[rows])
            table[name] = pd.Categorical.from_codes(codes, levels.tolist())
    return Corpus(
        str(source),
        "text",
        pd.DataFrame(table),
        [()] * len(rows),
        # The utterances that go are empty, so only their offsets go.
        Symbols(symbols.vocabulary, symbols.ids, np.append(0, symbols.offsets[rows + 1])),
        tagged=tagged,
        left_out={what: int(n) for what, n in counts.items() if n},
        notes=tuple(notes),
    )


class TranscriptReader(Reader):
    details = (
        Detail(
            "Tokens were lemmas with a coarse part of speech.", when=lambda study: study.has_lemmas
        ),
        Detail("Tokens were surface words in lower case.", when=lambda study: not study.has_lemmas),
        Detail(
            "For a corpus from CHILDES, TalkBank asks you to cite the references that its "
            "documentation lists (or its DOI, if it lists none), as well as MacWhinney (2000). "
            "See TalkBank's rules for data citation, at talkbank.org.",
            advice=True,
        ),
    )

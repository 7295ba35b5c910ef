"""CSV exports of childes-db, as the R package childesr gives them."""

import math
import re
from collections import Counter
from functools import cache
from typing import Annotated, Literal

import numpy as np
import pandas as pd

from firstwords.encoders.basics.ages import DAYS_IN_MONTH
from firstwords.encoders.basics.describing import Label
from firstwords.encoders.basics.errors import InputError, listing, refuse
from firstwords.encoders.basics.names import natural
from firstwords.encoders.basics.tables import is_missing, number, read_table
from firstwords.encoders.basics.wording import prose
from firstwords.encoders.corpora.languages import EITHER, settled
from firstwords.encoders.corpora.tags import OTHER
from firstwords.encoders.corpora.transcribed.child_speech import turns, with_child_speech
from firstwords.encoders.corpora.transcribed.children import told_apart
from firstwords.encoders.corpora.transcribed.homophones import keep_needed_glosses, with_characters
from firstwords.encoders.corpora.transcribed.language_marks import (
    Spoken,
    in_languages,
    three_letters,
)
from firstwords.encoders.corpora.transcribed.main_tier import spoken_words
from firstwords.encoders.corpora.transcribed.mor import read_tiers
from firstwords.encoders.corpora.transcribed.roles import Roles, is_target, role_key
from firstwords.encoders.corpora.transcribed.sentence_types import by_name
from firstwords.encoders.corpora.transcribed.transcripts import (
    TranscriptOptions,
    TranscriptReader,
    choose_lemmas,
    text_corpus,
)
from firstwords.encoders.corpus import LANGUAGE, SENTENCE_TYPE, UTTERANCE_ID, Corpus
from firstwords.encoders.symbols import Symbols

_REQUIRED = ("gloss", "speaker_role", "transcript_id")
_NUMBERS = ("id", "utterance_id", "utterance_order", "token_order", "target_child_age")
_LABELS = (
    "stem",
    "part_of_speech",
    "speaker_code",
    "corpus_name",
    "type",
    "utterance_type",
    LANGUAGE,
)
_OF_CHILD = ("target_child_name", "target_child_id", "target_child_sex")
_OF_TOKEN = ("prefix", "clitic", "english")  # only a table of tokens has these
_WORDS = ("gloss", "stem", "english")
_NO_INTEGER = str(-(2**31))  # R's missing integer, once it has been through another program
_UNIVERSAL_TAG = r"(?i)(?:^| )(?:noun|verb|pron|propn|adp|[cs]conj|intj)\|"
_MOR_TAG = r"(?:^| )(?:n|v|pro|prep|co|cop|mod|qn|neg|inf|conj|coord|\w+:[\w:]+)\|"
_PART = re.compile(r"(?<!\S)part\|")
_HYPHEN = re.compile(r"-(?=[^\W\dA-Z])")  # %mor spells it as a dash, since - starts an ending
# An oldest age below the first is in months, and one above the second is in days.
_MONTHS_BELOW, _DAYS_ABOVE = 120, 300


class ChildesDb(TranscriptReader):
    """A table from childes-db: childesr's `get_utterances` or `get_tokens`, saved as CSV.

    A table of tokens is joined by `utterance_id`. These columns are used, and no other is kept:

    - `gloss`, `speaker_role` and `transcript_id` are required. `gloss` gives the surface words.
    - `stem` and `part_of_speech` give lemmas, where each stem has one tag. In a table of tokens,
      `prefix`, `clitic` and `english` give the rest of the %mor item.
    - `utterance_order`, `token_order` and `id` give the order within a transcript. Without them it
      is the file's. Rows that repeat another, `id` and all, are read once.
    - `target_child_name` says who the child is, and `target_child_id`, `corpus_name` and
      `target_child_sex` tell namesakes apart. A child with no name goes by its id.
    - `target_child_age` is in months if the oldest is under 120, and in days if it is over 300.
    - `speaker_code` gives `speaker`, `type` or `utterance_type` gives `sentence_type`, and
      `language` gives `language`.

    Exports of MOR give a compound such as `ice+cream` no stem. It is kept as `x|icecream` if every
    other word of its utterance has one. Words that are still without a stem are counted as left
    out. `part` is a participle in MOR and a particle in Universal Dependencies. The other tags of
    the utterance tell which, or else those of its transcript, or of its corpus.

    `NA`, `None`, `null` and R's `-2147483648` are missing values, but in `gloss` and `stem`, None
    and null are words.
    """

    about = (
        "The corpus was transcripts from CHILDES {@macwhinney2000}, exported from childes-db "
        "{@sanchez2019}."
    )

    class Options(TranscriptOptions):
        age_unit: Annotated[
            Literal["auto", "months", "days"], Label("the unit of the ages", optional=True)
        ] = "auto"
        """The unit of `target_child_age`: childesr gives months, and the database itself days.
        `auto` tells by the oldest age, and stops if that could be either."""

    options: Options

    def read(self) -> Corpus:
        self.left_out: Counter[str] = Counter()
        self.notes: list[str] = []
        rows = self._utterances()
        roles = Roles(self.options.roles)
        for role, utterances in rows["role"].value_counts(sort=False).items():
            roles.count(str(role), utterances)
        roles.check(self.options.path)
        self.left_out.update(roles.left_out())

        heard = rows[rows["role"].map(roles.admits)]
        own = _own(rows)
        tagged = heard["mor"] != ""
        untagged = [x for x in heard.index[~tagged] if spoken_words(heard.at[x, "gloss"])]
        tags = prose("a stem for each part_of_speech")
        if lemmas := choose_lemmas(self.options, tagged.sum(), len(untagged), tags, self.notes):
            self.left_out[f"utterances without {tags}"] = len(untagged)
            heard = heard.drop(untagged)
            self.left_out["words with no stem, such as repetitions"] = _stemless(heard)
            if kept := (heard["mor"].str.count(r"\|") - heard["pairs"].str.count(r"\|")).sum():
                self.notes.append(f"Compounds with no tag have the part of speech x: {kept:,}.")
            symbols = read_tiers(heard["mor"].tolist(), self.left_out, self.notes)
            said = read_tiers(own["mor"].tolist(), Counter(), [])
            symbols, said = keep_needed_glosses(symbols, said, self.notes)
        else:
            symbols = Symbols.of(map(spoken_words, heard["gloss"]))
            said = Symbols.of(map(spoken_words, own["gloss"]))
        symbols, said = _marked(symbols, heard, lemmas), _marked(said, own, lemmas)
        # Only labels are passed on: the table is saved with the results.
        columns = [
            "id",
            "speaker",
            "role",
            "child",
            "age",
            "transcript",
            SENTENCE_TYPE,
            UTTERANCE_ID,
            LANGUAGE,
        ]
        corpus = text_corpus(
            self.options.path,
            {name: heard[name] for name in columns},
            symbols,
            tagged=lemmas,
            left_out=self.left_out,
            notes=self.notes,
        )
        if own.empty:
            return settled(corpus)
        lost = sum(bool(spoken_words(x)) for x in own["gloss"][own["mor"] == ""]) if lemmas else 0
        both = turns(heard, symbols, own=False), turns(own, said, own=True)
        return settled(with_child_speech(corpus, *both, lost))

    def _utterances(self) -> pd.DataFrame:
        """A row for each utterance, in order of age, of transcript and of speaking."""
        rows = self._rows()
        rows["pairs"] = list(map(_pairs, rows["part_of_speech"], rows["stem"]))
        rows["spoken"] = rows[LANGUAGE].map(cache(_spoken))
        if rows["utterance_id"].notna().all():
            rows["pairs"] = list(map(_whole_item, rows["pairs"], *(rows[x] for x in _OF_TOKEN)))
            rows = _joined(rows)
        rows["mor"] = _as_mor(rows)
        rows[LANGUAGE] = self._languages(rows)
        # These describe a whole transcript, so a gap in one row is filled from the others.
        for name in ("target_child_age", "corpus_name", *_OF_CHILD):
            given = rows[name].where(rows[name] != "")
            usual = given.groupby(rows["transcript_id"]).transform("first")
            rows[name] = rows[name].mask(given.isna() & usual.notna(), usual)
        rows["age"] = self._months(rows["target_child_age"])
        clues = {
            "corpus": rows["corpus_name"].tolist(),
            "id": rows["target_child_id"].tolist(),
            "sex": rows["target_child_sex"].tolist(),
        }
        unnamed = ("child " + rows["target_child_id"]).where(rows["target_child_id"] != "", "")
        names = rows["target_child_name"].where(rows["target_child_name"] != "", unnamed)
        if (names == "").all():
            names[:] = self.options.path.stem
            self.notes.append("The table names no child, so all of it is taken as one child's.")
        rows["child"] = told_apart(names.tolist(), clues)
        rows["role"] = rows["speaker_role"].map(lambda role: role_key(role).title())
        rows["speaker"] = rows["speaker_code"].where(rows["speaker_code"] != "", rows["role"])
        rows["transcript"] = rows["transcript_id"]
        place = {x: i for i, x in enumerate(sorted(set(rows["transcript"]), key=natural))}
        rows["session"] = rows["transcript"].map(place)
        rows = rows.sort_values(["age", "session", "utterance_order", "id", "line"])
        if ageless := rows["transcript"][rows["age"].isna()].nunique():
            self.notes.append(
                f"{ageless:,} of {len(place):,} transcripts give no age for the child, and come "
                "last."
            )
        rows[SENTENCE_TYPE] = (rows["type"].where(rows["type"] != "", rows["utterance_type"])).map(
            by_name
        )
        rows[UTTERANCE_ID] = ["" if math.isnan(x) else f"{x:.0f}" for x in rows["id"]]
        rows["id"] = f"{self.options.path.name}:" + rows["line"].astype(str)
        return rows.assign(place=np.arange(len(rows)))

    def _languages(self, rows: pd.DataFrame) -> list[str]:
        listed = rows[LANGUAGE].map(cache(lambda cell: EITHER.join(_codes(cell))))
        labels = [spoken.label or cell for spoken, cell in zip(rows["spoken"], listed, strict=True)]
        if several := sorted({label for label in labels if EITHER in label}):
            self.notes.append(
                "childes-db gives the languages of a whole transcript, and not which of them an "
                f"utterance is in. So some have the language {listing(several)}. To tell them "
                "apart, read the CHAT files."
            )
        return labels

    def _rows(self) -> pd.DataFrame:
        path = self.options.path
        table = read_table(path, _REQUIRED, self.options.encoding, "corpus.encoding")
        self.left_out.update(table.left_out)
        blank = [""] * len(table.lines)
        names = (*_REQUIRED, *_NUMBERS, *_LABELS, *_OF_CHILD, *_OF_TOKEN)
        self.notes += (str(each.as_saved()) for each in (*table.notes, *table.unused(names)))
        rows = pd.DataFrame({name: table.columns.get(name, blank) for name in names})
        for name in names:
            gaps = [x for x in rows[name].unique() if is_missing(x, words=name in _WORDS)]
            rows[name] = rows[name].mask(rows[name].isin([*gaps, _NO_INTEGER]), "")
        rows["line"] = table.lines
        faults = [
            f"line {x}: there is no transcript_id." for x in rows.line[rows.transcript_id == ""]
        ]
        for name in _NUMBERS:
            values = rows[name].map({cell: _number(cell) for cell in rows[name].unique()})
            wrong = rows["line"][(rows[name] != "") & ~(values >= 0)]
            # The cell is not quoted: in a row that has slipped, it may hold a sentence.
            faults += [f"line {x}: {name} is not a number of 0 or more." for x in wrong]
            rows[name] = values
        if rows["utterance_id"].notna().any():  # else its tokens would pass for utterances
            loose = rows["line"][rows["utterance_id"].isna()]
            faults += [f"line {line}: there is no utterance_id." for line in loose]
        refuse(f"{path}: the table cannot be read as an export of childes-db.", faults)
        # Exports that overlap are often bound together.
        again = rows["id"].notna() & rows.drop(columns="line").duplicated()
        self.left_out["rows that are exact copies of another"] = int(again.sum())
        return rows[~again].copy()

    def _months(self, ages: pd.Series) -> pd.Series:
        ages, unit = ages.where(ages > 0), self.options.age_unit
        if unit == "auto" and ages.notna().any():
            if _MONTHS_BELOW <= ages.max() <= _DAYS_ABOVE:
                raise InputError(
                    f"{self.options.path}: target_child_age runs up to {ages.max():g}, which could "
                    "be months or days. Use --set corpus.age_unit=months if the table is from "
                    "childesr, or --set corpus.age_unit=days if it is from the database itself."
                )
            unit = "days" if ages.max() > _DAYS_ABOVE else "months"
            self.notes.append(
                f"target_child_age runs up to {ages.max():,.1f}, and is read as {unit}. If that "
                "is wrong, set corpus.age_unit."
            )
        return ages / DAYS_IN_MONTH if unit == "days" else ages


def _own(rows: pd.DataFrame) -> pd.DataFrame:
    """The target child's utterances. Of several in one transcript, it is CHI or the first."""
    rows = rows[list(map(is_target, rows["role"], rows["speaker"]))]
    ranked = rows.sort_values("speaker", key=lambda codes: codes != "CHI", kind="stable")
    target = ranked.groupby("transcript")["speaker"].first()
    return rows[rows["speaker"] == rows["transcript"].map(target)]


def _codes(cell: str) -> list[str]:
    """childes-db has `cat spa`. A user's own `Swiss German` is one language."""
    codes = cell.replace(",", " ").split()
    are_codes = all(code.islower() and len(code) <= 3 for code in codes)
    return list(map(three_letters, codes)) if are_codes else [cell]


def _spoken(cell: str) -> Spoken:
    codes = _codes(cell)
    return Spoken(codes[0] if len(codes) == 1 else "")


def _marked(symbols: Symbols, rows: pd.DataFrame, lemmas: bool) -> Symbols:
    return in_languages(symbols, rows["spoken"].tolist(), rows["mor"].tolist() if lemmas else ())


def _number(cell: str) -> float:
    try:
        return number(cell)
    except ValueError:
        return math.nan


def _as_mor(rows: pd.DataFrame) -> list[str]:
    """Each utterance's `pairs` of tag and stem as a %mor tier."""
    # The export drops the endings that tell MOR's participle from a particle. So the tag set is
    # told by the utterance's other tags, or else by those of its transcript or its corpus.
    votes = rows["pairs"].str.count(_UNIVERSAL_TAG) - rows["pairs"].str.count(_MOR_TAG)
    leaning = votes
    for within in ("transcript_id", "corpus_name"):
        leaning = leaning.where(leaning != 0, votes.groupby(rows[within]).transform("sum"))
    tiers = rows["pairs"].where(leaning > 0, rows["pairs"].str.replace(_PART, "v|", regex=True))
    said = rows["gloss"].tolist()
    return with_characters(list(map(_with_compounds, tiers, said)), said)


def _pairs(tags: str, stems: str) -> str:
    """`det|the n|dog`, or "" if the tags and stems do not pair up."""
    a, b = tags.split(), _HYPHEN.sub("–", stems).split()
    return " ".join(map("{}|{}".format, a, b)) if len(a) == len(b) else ""


def _whole_item(pair: str, prefix: str, clitic: str, english: str) -> str:
    """A token's tag and stem, with the parts of its %mor item that have columns of their own."""
    if not pair or " " in pair:  # a replacement of several words, whose parts do not pair up
        return pair
    item = pair.replace("|", "|" + "".join(prefix.split()), 1)
    if english:
        item += "=" + "_".join(english.split())
    # The database has the clitic of `it's` as `cop be 3S`.
    if len(parts := clitic.split()) > 1:
        item += f"~{parts[0]}|{parts[1]}"
    return item


def _with_compounds(tier: str, gloss: str) -> str:
    """Exports of MOR give `ice+cream` no stem or tag. It is put back where its place is sure."""
    if not tier or "+" not in gloss:
        return tier
    said = [x for x in gloss.split() if spoken_words(x)]
    if len(tier.split()) != sum("+" not in x for x in said):
        return tier
    items = iter(tier.split())
    return " ".join(_pairs(OTHER, spoken_words(x)[0]) if "+" in x else next(items) for x in said)


def _stemless(rows: pd.DataFrame) -> int:
    """How many words of the tagged utterances are in the gloss alone."""
    pairs = zip(rows["gloss"], rows["mor"], strict=True)
    return sum(max(0, len(spoken_words(gloss)) - len(mor.split())) for gloss, mor in pairs if mor)


def _joined(tokens: pd.DataFrame) -> pd.DataFrame:
    """A table of tokens as one of utterances."""
    keys = ["transcript_id", "utterance_id"]
    tokens = tokens.sort_values([*keys, "token_order", "id", "line"])
    starts = np.flatnonzero(~tokens.duplicated(keys))
    rows = tokens.iloc[starts].copy()
    for name in ("gloss", "pairs"):
        rows[name] = [" ".join(x).strip() for x in np.split(tokens[name].to_numpy(), starts[1:])]
    if tokens[LANGUAGE].nunique() > 1:
        columns = (np.split(tokens[name].to_numpy(), starts[1:]) for name in ("gloss", "spoken"))
        rows["spoken"] = list(map(_of_words, *columns))
    return rows.assign(id=rows["utterance_id"])


def _of_words(glosses: np.ndarray, spoken: np.ndarray) -> Spoken:
    """An utterance's language, from that of each of its tokens."""
    languages = Counter(each.usual for each in spoken if each.usual)
    usual = max(languages, key=languages.__getitem__, default="")
    if len(languages) < 2:
        return Spoken(usual)
    words = (
        (word, each.usual or usual)
        for gloss, each in zip(glosses, spoken, strict=True)
        for word in spoken_words(gloss)
    )
    return Spoken(usual, tuple(words))

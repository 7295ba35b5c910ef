"""How much of the age at which children say words does a learner explain, beyond frequency?"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
import pandas as pd
from pydantic import Field
from scipy.special import stdtrit

from firstwords import scenarios
from firstwords.agents.memory import Load, Memory, WordVectors
from firstwords.encoders.basics.describing import Detail, Label, Study
from firstwords.encoders.basics.errors import InputError, listing
from firstwords.encoders.basics.names import fold
from firstwords.encoders.basics.notes import Note, note
from firstwords.encoders.basics.settings import UserPath
from firstwords.encoders.basics.wording import prose
from firstwords.encoders.corpora.norms import AgeUnit, language_of, matched, read_norms
from firstwords.encoders.corpus import Corpus
from firstwords.simulation.probes.items import how_words_count
from firstwords.simulation.probes.meanings.categories import require_text
from firstwords.simulation.probes.meanings.knowledge import (
    KNOWLEDGE,
    Yardstick,
    evidence,
    working_bytes,
)
from firstwords.simulation.probes.meanings.usage import Usage
from firstwords.simulation.probes.probe import (
    ItemOptions,
    Measure,
    Moment,
    Probe,
    Situation,
    chooses_words,
)
from firstwords.simulation.results.displays import Bespoke, GainQuestion
from firstwords.simulation.results.quantity import Quantity

_FEWEST = 15  # words in a class
_SCORED = prose("Of the {items} items of {norms}, {scored} are scored on {corpus}")
_OF_THOSE = prose("In {probe:q}, `where` left {chosen:#word} of the norms to be scored.")
_TOO_FEW = prose(
    "Nothing is scored on {corpus}: it has only {found} of the {items} items of {norms}, and they "
    "make up {share:%} of its running words. Norms must reach a third on one of these counts, "
    "since a few words look alike in any two languages."
)
_OTHER_LANGUAGE = prose(
    "Nothing is scored on {corpus}: {norms} has norms of {language}, and the corpus's words are "
    "in {languages}."
)
_IN_LANGUAGE = prose("The items of {norms:q} were looked for only among the words in {language}.")


def predictions(cues: np.ndarray, ages: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each word's age by a ridge regression on all the other words, and by one on all words."""
    spread = cues.std(axis=0)
    standard = (cues - cues.mean(axis=0)) / np.where(spread > 1e-9, spread, np.inf)
    design = np.column_stack([np.ones(len(ages)), standard])
    ridge = np.diag([0] + [1] * cues.shape[1])
    solved = np.linalg.solve(design.T @ design + ridge, design.T)
    leverage, fitted = (design * solved.T).sum(axis=1), design @ (solved @ ages)
    return ages - (ages - fitted) / (1 - leverage), fitted


def errors(words: pd.DataFrame) -> np.ndarray:
    """Words x three regressions x left out or not. Each word class has regressions of its own:
    on nothing, on frequency, and on frequency and knowledge."""
    counts, ages = words["times_heard"].to_numpy(), words["age"].to_numpy()
    # Knowledge is shrunk by `evidence`, so the baseline has that shape of frequency too.
    cues = np.column_stack([np.log1p(counts), evidence(counts), words["knowledge"]])
    found = np.empty((len(ages), 3, 2))
    for rows in words.groupby("word_class").indices.values():
        for regression, used in enumerate((0, 2, 3)):
            found[rows, regression] = np.transpose(predictions(cues[rows, :used], ages[rows]))
    return found - ages[:, None, None]


def explained(errors: np.ndarray) -> dict[str, float]:
    mean, frequency, full = np.swapaxes(errors**2, 0, 1)
    total, count = mean[:, 0].mean(), len(errors)
    saved = (frequency - full) / total
    gain, half = saved.mean(axis=0), stdtrit(count - 1, 0.975) * saved.std(0, ddof=1) / count**0.5
    return {
        "r2": 1 - full[:, 0].mean() / total,
        "r2_frequency": 1 - frequency[:, 0].mean() / total,
        "r2_gain": gain[0],
        "r2_gain_low": gain[0] - half[0],
        # Leaving a word out charges even a useless cue, so the fit to all words counts here too.
        "r2_gain_high": (gain + half).max(),
        "words_scored": count,
    }


def _in_large_classes(words: pd.DataFrame) -> pd.DataFrame:
    ages = words.groupby("word_class")["age"]
    return words[(ages.transform("size") >= _FEWEST) & (ages.transform("nunique") > 1)]


def _chosen(
    items: pd.DataFrame, name: str, corpus: Corpus, language: str
) -> tuple[pd.DataFrame, Note]:
    """The items that can be scored, and what became of the rest."""
    found = items[items["token"] != ""]
    counts = {"norms": name, "items": len(items), "corpus": corpus.source}
    heard = pd.Series(corpus.symbols.frequencies, corpus.symbols.vocabulary)
    share = heard[found["token"].unique()].sum() / corpus.languages.get(language, heard.sum())
    # A short list covers little of a corpus, and a small corpus little of a long list.
    if max(len(found) / len(items), share) < 1 / 3:
        counts |= {"found": len(found), "share": round(float(share), 3)}
        return items[:0], note(_TOO_FEW, "norms", scored=0, **counts)
    aged = found.dropna(subset="age")
    # A child says `chicken` as soon as she says it in either sense.
    words = aged.sort_values("age", kind="stable").drop_duplicates("token").sort_index()
    scored = _in_large_classes(words)
    lacking = items["item"][items["token"] == ""]
    fates = {
        prose(f"are not in the corpus ({listing(lacking, 5)})"): len(lacking),
        prose("have no age"): len(found) - len(aged),
        prose("share a token with an earlier one"): len(aged) - len(words),
        prose(f"are in a word class with under {_FEWEST} words, or with one age"): len(words)
        - len(scored),
    }
    rest = "".join(f"; {n:,} {what}" for what, n in fates.items() if n)
    wording = _SCORED + ("{rest}." if rest else ".")
    return scored, note(wording, "norms", scored=len(scored), rest=rest, **counts)


def _refuse_another_language(
    options: Any, name: str, language: str | None, stated: str, corpus: Corpus
) -> None:
    """`language` is that of the norms, as the corpus calls it, and `stated` as their table does."""
    for column, asked in options.where.items():
        if chooses_words(column, corpus) and fold(language or "") not in map(fold, asked):
            raise InputError(
                f"{name} has norms of {stated or language}, and `where` asks for the words in "
                f"{listing(asked)}. Set `norms` to a table for that language."
            )


def _scored_any(study: Study) -> bool:
    return all(each.values.get("scored") != 0 for each in study.notes if each.what == "norms")


class Norms(Probe):
    """Predicts each word's age in the norms from its frequency, and with its knowledge too.

    Each word class has its own regression, and each word is predicted from the others.

    Its table has `word` (or `item_definition`, or `definition`), and may have `category` (or
    `lexical_class`, or `lexical_category`) and `item_id`. A share may be called `production`,
    `prop_produces` or `prop`. With a `measure` column, only the rows of `produces` are read, and
    with `item_kind` or `type`, only those of `word`. Several values of `language` or `form` are
    refused. So is a table that lists over a fifth of its words twice, unless the rows are counts
    that no other column sets apart, which are added. If the median age in a table with `word` is
    under 13, the run asks for `age_unit`.

    In a word's logistic curve each child counts equally, or each age if the table does not count
    the children. A word has no age if the curve does not rise, or if that age is below 0 or further
    outside the ages assessed than their range.

    Items find their tokens as listed words do, in any letter case, and also as follows:

    - The CDI's senses and categories give the part of speech: `drink (action)` is `v|drink`.
    - `chicken (animal)` and `chicken (food)` are one word, at the earlier age.
    - Of alternatives, as in `soda/pop` or `soma, somiņa`, the more frequent is taken. So too of a
      word and its other form, as in `nonno/a` or `ir(se)`.
    - Of `ser [soy, eres]` or `(air)plane`, what is outside the brackets is tried first, and then
      `airplane`.
    - Punctuation goes, and so does the number of a second listing, as in `peix2`. An affix such as
      `ne-` is no word.
    - `peas`, in a category of nouns, is `n|pea` if the corpus is tagged and has no `n|peas`.

    After a slash, one or two letters are taken for an ending, and so are a few longer ones such as
    `sse` and `trice`. The exceptions are a clipping (`inside/in`), an acronym, two letters after a
    space, Chinese, Japanese and Korean, and what is as long as the word before (`le/la`). So
    `ouch/ow` is scored as ouch. An underscore joins the words of a phrase. The array `unmatched`
    lists the items that the corpus lacks.
    """

    about = "It set the learner beside norms of the age at which children say words."
    details = (
        Detail(
            "Ages of acquisition came from the American English norms of the MacArthur-Bates CDI "
            "{@fenson2007}, through Wordbank {@frank2017}.",
            when=lambda study: study.norms == "english-american",
        ),
        Detail(
            "Ages came from the Oxford CDI {@hamilton2000}, through Wordbank {@frank2017}.",
            when=lambda study: study.norms == "english-british",
        ),
        Detail(
            "Floccia (2017) contributed Wordbank's British data. Copy that citation.",
            when=lambda study: study.norms == "english-british",
            advice=True,
        ),
        Detail(
            "Cite your norms.",
            when=lambda study: study.norms not in ("english-american", "english-british"),
            advice=True,
        ),
        Detail(
            "Within each word class, a word's age was predicted by a ridge regression on the "
            "other words, from frequency alone and from frequency with the learner's knowledge "
            "score. The measure was the gain in explained variance, with a 95% interval over "
            "words.",
            when=_scored_any,
        ),
        Detail(KNOWLEDGE, when=_scored_any),
    )

    tuned = "include a measure of knowledge that was chosen among 16 on the Lara corpus"
    needs = (WordVectors,)
    needs_history = True
    measures = {
        "r2": Quantity("Cross-validated R² for age", None, 1, 0, ("r2_frequency",)),
        "r2_frequency": Quantity("R² of frequency", None, 1, 0),
        "r2_gain": Quantity(
            "Gain in R² for the norms' ages",
            baselines=("r2_frequency",),
            headline="all",
            interval=("r2_gain_low", "r2_gain_high"),
        ),
        "r2_gain_low": Quantity("Lower bound of r2_gain"),
        "r2_gain_high": Quantity("Upper bound of r2_gain"),
        "words_scored": Quantity("Words scored", 0),
        "items_unmatched": Quantity("Items that the corpus lacks", 0),
    }
    title = "Norms of age of acquisition"
    shows = (
        GainQuestion(
            "r2_gain",
            baseline="frequency",
            target="the ages in the norms",
            pooled_target="the ages in the norms",
            statistic="R²",
        ),
        Bespoke("norms"),
    )
    measures = {name: replace(x, groups={"word_class": "{}"}) for name, x in measures.items()}

    class Options(ItemOptions):
        norms: Annotated[
            Literal["english-american", "english-british"] | UserPath,
            Field(union_mode="left_to_right"),
            Label(
                "the norms",
                {"english-american": "American English", "english-british": "British English"},
            ),
        ] = "english-american"
        """Bundled CDI norms, or a table: Wordbank's, `wordbankr`'s or your own."""
        encoding: Annotated[str, Label("the text encoding of the norms", optional=True)] = "utf-8"
        """The encoding of that table."""
        age_unit: Annotated[AgeUnit, Label("the unit of their ages", optional=True)] = "auto"
        """The unit of its ages. `auto` is months, but stops if they could be years."""

    @classmethod
    def prepare(cls, options: Any, corpus: Corpus) -> dict[str, Any]:
        require_text(corpus)
        own = isinstance(options.norms, Path)
        for key in () if own else ("encoding", "age_unit"):
            options.refuse(key, "the norms are bundled")
        path = options.norms if own else scenarios.FOLDER / "cdi" / f"{options.norms}.csv"
        norms = read_norms(path, options.encoding, options.age_unit)
        norms = norms if own else norms._replace(language="English")
        language = language_of(norms, corpus)
        _refuse_another_language(options, path.stem, language, norms.language, corpus)
        if language is None:
            items = norms.items.assign(token="", word_class="")
            names = {"language": norms.language, "languages": list(corpus.languages)}
            about = {"norms": path.stem, "corpus": corpus.source, **names}
            scored, account = items[:0], note(_OTHER_LANGUAGE, "norms", scored=0, **about)
        else:
            items = matched(norms.items, corpus, language)
            scored, account = _chosen(items, path.stem, corpus, language)
        method = [*norms.method]
        if len(corpus.languages) > 1:
            method.append(note(_IN_LANGUAGE, "norms", norms=path.stem, language=language))
        # Bundled norms are a default, which must not stop a study in another language.
        if own and scored.empty:
            raise InputError(
                f"{path}: {account} Give norms for more of its words, in its language and spelling."
            )
        return {
            "words": scored.to_dict("list"),
            "unmatched": items["item"][items["token"] == ""].tolist(),
            "notes": [*(method if len(scored) else ()), account, *norms.remarks],
        }

    def __init__(self, options: Any, situation: Situation) -> None:
        super().__init__(options, situation)
        self._words = pd.DataFrame(situation.materials["words"])
        self.notes.extend(situation.materials["notes"])
        self.notes += how_words_count(options, situation.corpus)
        if situation.kept is not None and len(self._words):
            chosen = self._words[situation.chosen_words(self._words["token"])]
            self._words = _in_large_classes(chosen).reset_index(drop=True)
            if self._words.empty:
                raise InputError(
                    f"the utterances that are asked for say under {_FEWEST} of the norms' words "
                    "in each word class."
                )
            self.notes.append(note(_OF_THOSE, "test", chosen=len(self._words)))

    def bytes_needed(self, memory: Memory, load: Load) -> int:
        return working_bytes(load.words) + 60 * load.entries

    def look(self, memory: Any, moment: Moment) -> Iterator[Measure]:
        yield Measure("items_unmatched", len(self.situation.materials["unmatched"]))
        if self._words.empty:
            return
        usage = Usage(self.situation.corpus, self.situation.stream.rows[: moment.utterances])
        tokens = self._words["token"].tolist()
        words = self._words.assign(
            times_heard=np.append(usage.counts, 0)[usage.places(tokens)],
            knowledge=Yardstick(usage).knowledge(memory.word_vectors, tokens),
        )
        missed = errors(words)
        yield from (Measure(*x) for x in explained(missed).items())
        for name, rows in words.groupby("word_class").indices.items():
            yield from (Measure(*x, "word_class", name) for x in explained(missed[rows]).items())
        self._words = words.assign(
            predicted_by_frequency=words["age"] + missed[:, 1, 0],
            predicted=words["age"] + missed[:, 2, 0],
        )

    def arrays(self) -> Mapping[str, Any]:
        unmatched = np.array(self.situation.materials["unmatched"], str)
        return self._words.to_dict("list") | {"unmatched": unmatched}

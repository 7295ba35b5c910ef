"""What every corpus reader offers, and the options that they share."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Annotated, Any, ClassVar, Literal

from pydantic import AfterValidator, Field

from firstwords.encoders.basics.configurable import Configurable
from firstwords.encoders.basics.describing import Described, Detail, Label, Study
from firstwords.encoders.basics.frames import PathOrFrame
from firstwords.encoders.basics.settings import Settings, Several, UserPath
from firstwords.encoders.corpora.split import Split
from firstwords.encoders.corpora.spoken.espeak_voices import espeak_voice
from firstwords.encoders.corpus import Corpus


def _has_text_options(study: Study) -> bool:
    return hasattr(study, "mask")


def _words_are_keywords(study: Study) -> bool:
    return _has_text_options(study) and bool(study.keywords) and not study.has_meanings


def _known_voice(name: str) -> str:
    if name != "auto" and not espeak_voice(name):
        raise ValueError(f"espeak-ng has no voice '{name}'. Give a language's code, as en-gb or es")
    return name


Voice = Annotated[str, AfterValidator(_known_voice)]


class CorpusOptions(Settings):
    """Options of every corpus. They are applied after reading, so a reader can ignore them."""

    default_encoder: ClassVar[dict[str, Any]] = {"kind": "hac"}

    where: Annotated[dict[str, Several[str]], Label("the only utterances kept", form="or")] = {}
    """Keep only utterances with these values in these columns: `{sex: female}`."""
    split: Annotated[Split, Label("the split")] = Split()
    """Which utterances are held out."""
    shuffle_keywords: Annotated[bool, Label("training keywords shuffled", optional=True)] = False
    """A control: deal the training keywords out at random, afresh in each replicate."""
    save_columns: Annotated[Several[str], Label("the columns saved with the results")] = []
    """Columns to save with the results as they are, though they may hold sentences: `[text]`."""


class FileOptions(CorpusOptions):
    path: Annotated[PathOrFrame, Label("the source")]
    """The file or folder, relative to the scenario file. `--corpus` sets it."""
    encoding: Annotated[str, Label("the text encoding", optional=True)] = "utf-8"
    """The encoding of the text files, such as `cp1252` or `utf-16`."""


class AudioOptions(CorpusOptions):
    skip_unusable: Annotated[bool, Label("unusable recordings left out", optional=True)] = False
    """Leave out, and count, the recordings that are missing, empty, silent or damaged."""


class TextOptions(CorpusOptions):
    """Options of every corpus of text."""

    default_encoder: ClassVar[dict[str, Any]] = {"kind": "tokens"}

    child: Annotated[str | None, Label("the child", {"pooled": "all, pooled in order of age"})] = (
        None
    )
    """Where there are several children: one child's name, `each` (run apart) or `pooled`."""
    keywords: Annotated[Several[str], Label("the keywords", when=_words_are_keywords)] = []
    """Words that the Caregiver also shows as keywords when it says them: `dog` or `n|dog`."""
    mask: Annotated[
        Literal["test", "always", "never"],
        Label(
            "the keyword itself",
            {
                "test": "hidden in test utterances",
                "always": "always hidden",
                "never": "never hidden",
            },
            when=_words_are_keywords,
        ),
    ] = "test"
    """When the keyword itself is hidden in the words. With `never` the task is trivial."""
    meanings: Annotated[
        Several[str], Label("the words with meanings", unit="by part of speech", form="or")
    ] = []
    """Make a scene of each utterance: show the meanings of `all` its words, or of those with these
    parts of speech, as in `n` or `[n, v]`. This takes the place of `keywords`."""
    neighbours: Annotated[
        int,
        Field(ge=0, le=20),
        Label(
            "the number of neighbouring utterances with their meanings in view",
            when=lambda study: study.has_meanings,
        ),
    ] = 1
    """With `meanings`: of how many following utterances the meanings are in view as well."""
    phonemise: Annotated[
        Voice | dict[str, Voice] | None, Label("the voice that gave the phonemes")
    ] = None
    """Turn the words into unbroken phonemes, with this voice of espeak-ng: `en-gb`, `es`, `ca`.
    Words that are known to be of another language get its voice, as all do with `auto`. To choose
    for each, write `{eng: en-us, spa: es-419}`."""
    translations: Annotated[UserPath | None, Label("the table of translations")] = None
    """A table with a column for each language, and a row for each concept. Words in one row have
    one keyword or meaning, and count as one concept."""
    vowels: Annotated[Several[str], Label("the vowels, as given")] = []
    """Which phonemes are vowels. By default, those of the alphabet that suits the corpus best."""
    annotations: Annotated[
        UserPath | None, Label("the table that coded the utterances, for further columns")
    ] = None
    """A table of your own coding, whose columns join the corpus's. It names each utterance by its
    `id`, or by `transcript` and `line`."""
    skip_unmatched: Annotated[bool, Label("unmatched annotations left out", optional=True)] = False
    """Leave out, and count, the annotations of utterances that are not heard."""


TEXT_ONLY = TextOptions.model_fields.keys() - CorpusOptions.model_fields.keys()


class Reader(Configurable, Described):
    """Reads one format. `seed` is for readers that generate their corpus."""

    details: ClassVar[Sequence[Detail]] = (
        Detail(
            "The transcripts were made into scenes, after {@fazly2010:t}. Each chosen word had a "
            "meaning of its own, which was in view whenever the word was said.",
            when=lambda study: study.has_meanings,
        ),
        Detail(
            "The meanings of neighbouring utterances were in view as distractors: what came next "
            "or, at the end of a transcript, before.",
            when=lambda study: _has_text_options(study) and study.meanings and study.neighbours,
        ),
        Detail(
            "Each word was turned into phonemes by itself, without stress, by espeak-ng.",
            when=lambda study: _has_text_options(study) and study.phonemise,
        ),
        Detail("When a keyword was said, its referent was in view.", when=_words_are_keywords),
        Detail(
            "As a control, training keywords were dealt out at random in each replicate.",
            when=lambda study: study.shuffle_keywords,
        ),
        Detail(
            "Cite your data, and say how they were collected. firstwords cannot know that.",
            when=lambda study: not study.synthetic,
            advice=True,
        ),
        Detail(
            "Say who made the table of translations, and how.",
            when=lambda study: _has_text_options(study) and study.translations,
            advice=True,
        ),
        Detail(
            "Say who coded the utterances, and how.",
            when=lambda study: _has_text_options(study) and study.annotations,
            advice=True,
        ),
    )

    Options: ClassVar[type[CorpusOptions]] = CorpusOptions
    # Whether another seed gives another corpus.
    seeded: ClassVar[bool] = False
    # Whether the last fifth is held out, unless the scenario has a rule of its own.
    holds_out_the_end: ClassVar[bool] = False
    # Whether its `path` may be a data frame.
    reads_frames: ClassVar[bool] = False
    # Whether its corpus comes with lists of words and their categories.
    has_word_lists: ClassVar[bool] = False
    # Options whose levels, when they are swept, are a sample; and of what.
    samples: ClassVar[dict[str, str]] = {
        "child": "children",
        "where.child": "children",
        "path": "corpora",
    }

    def _set_up(self, seed: int) -> None:
        self.seed = seed
        # The readers of one study share this, so that a file of many parts is read once.
        self.kept: dict[Any, Any] = {}

    @classmethod
    def depends_on_the_seed(cls, options: Any) -> bool:
        return cls.seeded

    @abstractmethod
    def read(self) -> Corpus: ...

    def apart(self) -> list[dict[str, str]]:
        """The options that pick each part of the corpus that needs a learner of its own."""
        return []

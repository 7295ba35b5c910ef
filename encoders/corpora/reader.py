"""What every corpus reader offers, and the options that they share."""

from abc import ABC, abstractmethod
from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field

from firstwords.encoders.basics.describing import CITE_DATA, Described, Facts, Sentences, Told
from firstwords.encoders.basics.settings import Settings, Several, UserPath
from firstwords.encoders.corpora.split import Split
from firstwords.encoders.corpus import Corpus


class CorpusOptions(Settings):
    """Options of every corpus. They are applied after reading, so a reader can ignore them."""

    default_encoder: ClassVar[dict[str, Any]] = {"kind": "hac"}

    where: dict[str, Several[str]] = {}
    """Keep only utterances with these values in these columns: `{sex: female}`."""
    split: Split = Split()
    """Which utterances are held out."""
    shuffle_keywords: bool = False
    """A control: deal the training keywords out at random, afresh in each replicate."""
    save_columns: Several[str] = []
    """Columns to save with the results as they are, though they may hold sentences: `[text]`."""


class FileOptions(CorpusOptions):
    path: UserPath
    """The file or folder, relative to the scenario file. `--corpus` sets it."""
    encoding: str = "utf-8"
    """The encoding of the text files, such as `cp1252` or `utf-16`."""


class AudioOptions(CorpusOptions):
    skip_unusable: bool = False
    """Leave out, and count, the recordings that are missing, empty, silent or damaged."""


class TextOptions(CorpusOptions):
    default_encoder: ClassVar[dict[str, Any]] = {"kind": "tokens"}

    child: str | None = None
    """Where there are several children: one child's name, `each` (run apart) or `pooled`."""
    keywords: Several[str] = []
    """Words that the Caregiver also shows as keywords when it says them: `dog` or `n|dog`."""
    mask: Literal["test", "always", "never"] = "test"
    """When the keyword itself is hidden in the words. With `never` the task is trivial."""
    meanings: Several[str] = []
    """Make a scene of each utterance: show the meanings of `all` its words, or of those with these
    parts of speech, as in `n` or `[n, v]`. This takes the place of `keywords`."""
    neighbours: Annotated[int, Field(ge=0, le=20)] = 1
    """With `meanings`: of how many following utterances the meanings are in view as well."""
    annotations: UserPath | None = None
    """A table of your own coding, whose columns join the corpus's. It names each utterance by its
    `id`, or by `transcript` and `line`."""
    skip_unmatched: bool = False
    """Leave out, and count, the annotations of utterances that are not heard."""


class Reader(Described, ABC):
    """Reads one format. `seed` is for readers that generate their corpus."""

    Options: ClassVar[type[CorpusOptions]] = CorpusOptions
    # Whether another seed gives another corpus.
    seeded: ClassVar[bool] = False
    # Whether its corpus comes with lists of words and their categories.
    has_word_lists: ClassVar[bool] = False
    # Options whose levels, when they are swept, are a sample; and of what.
    samples: ClassVar[dict[str, str]] = {
        "child": "children",
        "where.child": "children",
        "path": "corpora",
    }

    def __init__(self, options: Any, seed: int = 0) -> None:
        self.options = options
        self.seed = seed
        # The readers of one study share this, so that a file of many parts is read once.
        self.kept: dict[Any, Any] = {}

    @abstractmethod
    def read(self) -> Corpus: ...

    def apart(self) -> list[dict[str, str]]:
        """The options that pick each part of the corpus that needs a learner of its own."""
        return []

    @classmethod
    def describe(cls, o: Told, facts: Facts) -> Sentences:
        yield cls.about
        if not cls.seeded:
            yield CITE_DATA

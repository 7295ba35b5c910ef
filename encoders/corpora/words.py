"""What counts as a word, in annotations and transcripts alike.

The punctuation and quotes of any script part words. A leading apostrophe goes, as in `'em`.
Shortened words and compounds are made whole: `(be)cause` is `because`, and `ice+cream` is
`icecream`. Labels in brackets go, such as `[noise]`, `{NS}`, `<unk>` and `((laughs))`, but words in
single round ones stay. In a `.cha` file, brackets have CHAT's meanings.
"""

import re
import unicodedata
from functools import cache

from firstwords.encoders.basics.wording import prose
from firstwords.encoders.corpora.tags import spelling

# `[noise]`, `((laughs))` or `<unk>`. `[: ball]` is a code, and `<ball>` before one is speech.
NON_SPEECH = re.compile(
    r"\[\s*\w[^\[\]]*\]|\(\([^()]*\)\)|[{｛［【〔][^{}｛｝［］【】〔〕]*[}｝］】〕]"
    r"|<[^\s<>\[\]]+>(?!\s*\[(?![^\W\d]{2}))|<\w[^<>\[\]]*>(?!\s*\[)"
)
CODE = re.compile(r"\[[^\[\]]*\]")  # any of CHAT's
NON_SPEECH_LABELS = prose("labels of pauses, noises and unknown words")

# Unicode's classes do not tell the marks that stand within a word from those that part two.
_WITHIN = (
    dict.fromkeys("’‘‛ʼ′＇`´׳", "'")
    | dict.fromkeys("‐‑־֊", "-")
    | {mark: mark for mark in "·״\u200c\u200d"}
    | dict.fromkeys("՛՜՞", "")  # Armenian writes ! and ? over a vowel
    | dict.fromkeys("\u0640\ufe0e\ufe0f", "")  # these change only how a letter is drawn
    | {"‚": " '"}
)
_JOINS = "-_·״\u200c\u200d"
_UNUSUAL = re.compile(r"[^\x00-\x7f]|`")
_NOT_ALPHANUMERIC = re.compile(r"[^\w ]")
_UNSAID_PART = re.compile(r"(?<=\w)\((\w+)\)|\((\w+)\)(?=\w)")


def words_in(text: str) -> list[str]:
    """Runs of letters, marks and digits, in lower case, with their inner apostrophes and hyphens.

    A final apostrophe is spelling, as in Italian `e'` or K'iche' `ja'`, unless it closes a quote.
    """
    text = _UNSAID_PART.sub(r"\1\2", plain_punctuation(text)).replace("--", " ")
    words, quoted = [], False
    for run in _NOT_ALPHANUMERIC.sub(lambda x: _kept(x[0]), text).split():
        run = spelling(run).strip(_JOINS)
        word = run.strip(f"'{_JOINS}")
        spoken = any(map(str.isalnum, word))
        quoted |= spoken and run[0] == "'"
        if spoken:
            words.append(f"{word}'" if run[-1] == "'" and not quoted else word)
        quoted &= not run.endswith("'")
    return words


def plain_punctuation(text: str) -> str:
    """The punctuation of any script as an apostrophe, a hyphen or, if it parts words, a comma."""
    return _UNUSUAL.sub(lambda x: _plain(x[0]), text)


@cache
def _plain(character: str) -> str:
    kind = unicodedata.category(character)
    return _WITHIN.get(character, "," if kind[0] == "P" else "" if kind == "Cf" else character)


@cache
def _kept(character: str) -> str:
    # `\w` lacks the vowel signs of Indic scripts. `spelling` joins `ice+cream`.
    within = character in f"'+{_JOINS}" or unicodedata.category(character)[0] == "M"
    return character if within else " "

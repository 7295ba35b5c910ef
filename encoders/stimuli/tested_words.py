"""Which word each test is about. The statistics take the tests of one word together.

Without a column `word`, it is the target, the word at `word_start`, a word said alone, or the one
word of a sentence that was familiarised alone.
"""

from firstwords.encoders.basics.names import fold
from firstwords.encoders.basics.tables import Table
from firstwords.encoders.corpora.manifest import given
from firstwords.encoders.stimuli.trials import Trial
from firstwords.encoders.stimuli.word_starts import Timing, word_meant


def words_tested(rows: Table, trials: list[Trial], timings: list[Timing]) -> list[str]:
    """For each row of the table. It is "" in familiarisation, and where the table does not tell."""
    taught_alone = set()
    for trial, timing in zip(trials, timings, strict=True):
        if not trial.test and len(timing.words) == 1:
            taught_alone.add(timing.text[0])
    # An object that is the target whatever is said tells nothing of the word.
    targets_vary = len({trial.keywords for trial in trials if trial.test}) > 1

    stated = given(rows, "word")
    starts = given(rows, "word_start")
    words = []
    for row, trial in enumerate(trials):
        target = trial.keywords[0] if targets_vary and len(trial.keywords) == 1 else ""
        if not trial.test:
            words.append("")
        elif stated[row]:
            words.append(fold(stated[row]))
        elif target and trial.foils:  # a name and its mispronunciation test one word
            words.append(target)
        else:
            said = word_meant(starts[row], trial, timings[row])
            words.append(said or _only_one_of(taught_alone, timings[row]) or target)
    return words


def _only_one_of(words: set[str], timing: Timing) -> str:
    found = words.intersection(timing.text)
    return found.pop() if len(found) == 1 else ""

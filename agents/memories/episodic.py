"""An episodic memory: stored stretches of speech, matched anywhere in what is heard."""

import math
from collections.abc import Mapping
from copy import deepcopy
from typing import Annotated, Any, NamedTuple, Self

import numpy as np
from pydantic import AfterValidator, Field

from firstwords.agents.memories import matching
from firstwords.agents.memories.episodic_readout import Readout
from firstwords.agents.memory import Forgetful, Load, Memory
from firstwords.encoders.basics.describing import Detail, Label
from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.basics.names import digest, rng_for
from firstwords.encoders.basics.settings import Several
from firstwords.encoders.speech.front_end import Speech
from firstwords.encoders.utterance import Utterance

_MOST_ASKED = 2000  # utterances, besides the episodes, whose matches are kept for the next look
_STRIDE = 2  # frames between the starts of the fragments that an utterance offers
_BEST, _SYLLABLE = 10, 0.24  # the matches that make an utterance familiar, and their seconds


class Matches(NamedTuple):
    heard: int  # fragments that were stored later than this are still to be matched
    values: np.ndarray


class Episodic(Memory):
    """Stored fragments of speech, matched by time warping, predict what is in view.

    It keeps a random sample of the utterances heard (episodes), and another of short stretches of
    them (fragments). An utterance's features are each fragment's best match in it, and a ridge
    regression over the episodes leads from those to what was in view.

    Both samples are priority samples (Duffield, Lund and Thorup, 2007): an item with the weight
    w = gamma^age draws the priority w / Uniform(0, 1), and the highest stay. Learning only stores.
    Matching waits until the memory is asked something, and no pair is matched twice.

    - Frames are averaged to 20 ms, and each dimension is standardised within the utterance. Among
      MFCCs, cepstrum k is then weighted by 1 / (1 + k/8), loudness by 0.6, and the delta-deltas by
      a further 0.7. Frames of over 96 dimensions are projected on 96 random axes.
    - Each match is standardised over the episodes, loses the utterance's mean, and counts by how
      far it passes 0.25. It is weighted by its highest correlation with anything in view.
    - An episode matches its own fragments perfectly, which no new utterance will, so it is given
      the best match of any other episode.
    - Familiarity is the mean of the ten best matches of its fragments, at the length nearest 0.24
      s. A full store keeps few new tokens, so in the lab it keeps apart all that it hears, and adds
      their ten best.
    """

    about = (
        "It was an episodic memory. It kept one random sample of whole utterances and another of "
        "short fragments of them, both by priority sampling {@duffield2007}. An utterance's "
        "features were each fragment's best match anywhere in it under dynamic time warping "
        "{@sakoe1978}, and a ridge regression over the stored utterances led from these to what "
        "was in view."
    )
    details = (
        Detail(
            "An utterance's familiarity was the mean of the ten best matches of the stored "
            "fragments, at the length nearest to 0.24 s. In the lab, it kept apart every fragment "
            "that it heard there, and the mean of their ten best matches was added. This rule "
            "was chosen among about 30, on three speakers of the Free Spoken Digit Dataset.",
            when=lambda study: study.asked_familiarity,
        ),
    )
    tuned = "were chosen among 28 variants, on Picovoice's coffee orders and on spoken digits"
    hears_frames = True
    options: "Options"
    # In the lab, the frames of all that it hears there. A full sample would keep few of them.
    recent: list[np.ndarray] | None = None
    arrived: float = math.inf  # how much it had heard by then

    class Options(Forgetful):
        fragments: Annotated[
            int, Field(ge=10, le=20_000), Label("the greatest number of fragments kept")
        ] = 1500
        """How many fragments are kept."""
        episodes: Annotated[
            int, Field(ge=10, le=10_000), Label("the greatest number of utterances kept")
        ] = 2000
        """How many utterances are kept whole, with what was in view."""
        lengths: Annotated[
            Several[Annotated[float, Field(ge=0.02, le=3)]],
            Field(min_length=1, max_length=10),
            AfterValidator(lambda lengths: sorted(set(lengths))),
            Label("the lengths of fragments", unit="s"),
        ] = [0.12, 0.24, 0.4, 0.64]
        """In seconds. A fragment is matched from its start up to each of these."""
        ridge: Annotated[float, Field(ge=1e-3, le=1e6), Label("the ridge penalty")] = 0.3
        """The penalty on the regression's weights."""

    def __init__(self, options: Any = None, seed: int = 0) -> None:
        super().__init__(options, seed)
        self.heard = 0
        self.form: tuple[float, int] | None = None  # the step and width of the frames that it hears
        self.outcomes: dict[str, int] = {}  # the column of each visual feature
        # For each episode: frames, visual, key (names the sound), heard (when), priority (its log).
        self.episodes: list[dict[str, Any]] = []
        self.dropped = -1.0  # the highest priority of an episode that was not kept
        self.fragments: list[np.ndarray] = []
        self.priorities = np.zeros(0)
        self.stored_at = np.zeros(0, np.int64)
        self.sources = np.zeros(0, np.int64)  # the key of the sound that each was cut from
        self._known: dict[int, Matches] = {}
        self._asked: dict[int, Matches] = {}
        self._banks: dict[int, tuple[np.ndarray, matching.Bank]] = {}
        self._readout: Readout | None = None
        self._recent_bank: matching.Bank | None = None

    def copy(self) -> Self:
        """What is stored or matched is never written again, so the two can share it."""
        matched = (*self._known.values(), *self._asked.values(), *self._banks.values())
        shared = (*self.episodes, *self.fragments, *matched, self._readout)
        return deepcopy(self, {id(x): x for x in shared})

    def visitor(self) -> Self:
        twin = self.copy()
        twin.recent, twin.arrived, twin._recent_bank = [], self.heard, None
        return twin

    def learn(self, utterance: Utterance) -> None:
        speech = utterance.speech
        frames = self._frames(speech)
        self.heard += 1
        if not len(frames):
            return
        self.form = speech.step, speech.frames.shape[1]
        for name in utterance.visual:
            self.outcomes.setdefault(name, len(self.outcomes))
        rng, key, recency = rng_for(self.seed, self.heard), _key(frames), self._recency(self.heard)
        episode = {"frames": frames, "visual": dict(utterance.visual), "key": key}
        self._keep_episode(episode | {"heard": self.heard, "priority": recency + rng.exponential()})
        starts = self._starts(frames)
        self._keep_fragments(frames, key, starts, recency + rng.exponential(size=len(starts)))
        if self.recent is not None:
            self.recent.append(frames)
        self._banks, self._readout, self._recent_bank = {}, None, None

    def _starts(self, frames: np.ndarray) -> np.ndarray:
        return np.arange(0, max(len(frames) - self._lengths[0], 0) + 1, _STRIDE)

    def _recency(self, heard: Any) -> Any:
        """The log weight of what was heard then, up to a constant."""
        return -math.log1p(-self.options.forgetting) * heard

    def _keep_episode(self, episode: dict[str, Any]) -> None:
        self.episodes.append(episode)
        if episode["key"] in self._asked:
            self._known[episode["key"]] = self._asked.pop(episode["key"])
        if len(self.episodes) > self.options.episodes:
            lost = self.episodes.pop(int(np.argmin([x["priority"] for x in self.episodes])))
            self.dropped = max(self.dropped, lost["priority"])
            self._known.pop(lost["key"], None)

    def _keep_fragments(
        self, frames: np.ndarray, key: int, starts: np.ndarray, priorities: np.ndarray
    ) -> None:
        """A newcomer takes the place of the fragment that it ousts, so the others keep theirs."""
        held, everyone = len(self.fragments), np.concatenate([self.priorities, priorities])
        stays = np.zeros(len(everyone), bool)
        stays[np.argsort(-everyone, kind="stable")[: self.options.fragments]] = True
        size, new = int(stays.sum()), np.flatnonzero(stays[held:])
        places = np.concatenate([np.flatnonzero(~stays[:held]), np.arange(held, size)])
        self.priorities = np.pad(self.priorities, (0, size - held))
        self.stored_at = np.pad(self.stored_at, (0, size - held))
        self.sources = np.pad(self.sources, (0, size - held))
        self.priorities[places] = priorities[new]
        self.stored_at[places], self.sources[places] = self.heard, key
        self.fragments += [frames] * (size - held)
        for place, start in zip(places, starts[new], strict=True):
            self.fragments[place] = frames[start : start + self._lengths[-1]].copy()

    def _frames(self, speech: Speech) -> np.ndarray:
        if not speech.frames.size:
            return np.zeros((0, 0), np.int8)
        step, width = speech.step, speech.frames.shape[1]
        if self.form not in (None, (step, width)):
            raise InputError(
                "The episodic learner has stored frames of another front end: it was given "
                f"{width} numbers every {step:g} s. Use the front end that it learned with."
            )
        return matching.unit_frames(speech, self.seed)

    @property
    def _lengths(self) -> np.ndarray:
        assert self.form
        step = self.form[0] * matching.pooled(self.form[0])
        return np.array([max(1, round(x / step)) for x in self.options.lengths])

    def _match(
        self, frames: np.ndarray, since: int = 0, with_ends: bool = False
    ) -> tuple[np.ndarray, ...]:
        """The places of the fragments stored since then, their best matches, and where they end."""
        if since not in self._banks:
            places = np.flatnonzero(self.stored_at > since)
            bank = places, matching.bank([self.fragments[i] for i in places], frames.shape[1])
            self._banks = {k: x for k, x in self._banks.items() if k == 0} | {since: bank}
        places, fragments = self._banks[since]
        return places, *matching.best_matches(frames, fragments, self._lengths, with_ends)

    def _updated(self, frames: np.ndarray, old: Matches | None) -> Matches:
        if old and old.heard == self.heard:
            return old
        values = np.zeros((len(self.fragments), len(self.options.lengths)), np.float32)
        if old:
            values[: len(old.values)] = old.values
        places, best, _ = self._match(frames, old.heard if old else 0)
        values[places] = best
        return Matches(self.heard, values)

    def _fitted(self) -> Readout:
        if self._readout is None:
            Y = np.zeros((len(self.episodes), len(self.outcomes)))
            for y, episode in zip(Y, self.episodes, strict=True):
                key, seen = episode["key"], episode["visual"]
                self._known[key] = self._updated(episode["frames"], self._known.get(key))
                y[[self.outcomes[name] for name in seen]] = list(seen.values())
            keys, heard = (np.array([x[k] for x in self.episodes]) for k in ("key", "heard"))
            # An old episode that was kept by luck stands for others that were not.
            weights = np.maximum(self._recency(heard), self.dropped)
            self._readout = Readout(
                np.array([self._known[key].values for key in keys.tolist()]),
                keys[:, None] == self.sources,
                Y,
                np.exp((weights - weights.max()).clip(-30)),
                self.options.ridge,
            )
        return self._readout

    def keyword_scores(self, utterance: Utterance) -> Mapping[str, float]:
        frames = self._frames(utterance.speech)
        if not (self.outcomes and len(frames)):
            return dict.fromkeys(self.outcomes, 0.0)
        readout = self._fitted()
        scores = readout.features(self._matches(frames)) @ readout.W + readout.bias
        return dict(zip(self.outcomes, scores.tolist(), strict=True))

    def _matches(self, frames: np.ndarray) -> np.ndarray:
        key = _key(frames)
        matches = self._updated(frames, self._known.get(key) or self._asked.pop(key, None))
        self._asked[key] = matches
        if len(self._asked) > _MOST_ASKED:
            del self._asked[next(iter(self._asked))]
        return matches.values

    def familiarity(self, utterance: Utterance) -> float:
        """The mean of the best matches in the sample, plus that of the best among the `recent`."""
        frames = self._frames(utterance.speech)
        if not (self.fragments and len(frames)):
            return 0.0
        k = int(np.abs(np.subtract(self.options.lengths, _SYLLABLE)).argmin())
        stores = [self._matches(frames)[self.stored_at <= self.arrived, k]]
        length = self._lengths[k : k + 1]
        if self.recent:
            if self._recent_bank is None:
                cut = [x[i : i + length[0]] for x in self.recent for i in self._starts(x)]
                self._recent_bank = matching.bank(cut, frames.shape[1])
            stores.append(matching.best_matches(frames, self._recent_bank, length)[0][:, 0])
        return float(sum(np.sort(x)[-_BEST:].mean(dtype=float) for x in stores if len(x)))

    def keyword_activations(self, utterance: Utterance) -> Mapping[str, np.ndarray]:
        """Each fragment's part in a score, laid over the stretch where it matched best."""
        speech = utterance.speech
        frames = self._frames(speech)
        if not (self.outcomes and len(frames)):
            return {name: np.zeros(len(speech.frames)) for name in self.outcomes}
        readout, (_, best, ends) = self._fitted(), self._match(frames, with_ends=True)
        x, group = readout.features(best), matching.pooled(speech.step)
        sizes = np.minimum.outer([len(fragment) for fragment in self.fragments], self._lengths)
        active = np.flatnonzero(x * (best.ravel() > 0))
        sizes = group * sizes.ravel()[active]
        middles = group * (ends.ravel()[active] + 1) - (sizes + 1) / 2
        parts = (x[active, None] * readout.W[active]).T
        activations = np.zeros((len(self.outcomes), len(speech.frames)))
        for first in range(0, len(speech.frames), 1000):
            times = np.arange(first, min(first + 1000, len(speech.frames)))
            reach = sizes[:, None] / 2 + group
            bumps = (1 - np.abs(times - middles[:, None]) / reach).clip(0) / (reach * speech.step)
            activations[:, times] = parts @ bumps
        return dict(zip(self.outcomes, activations, strict=True))

    def bytes_needed(self, load: Load) -> int:
        options, episodes = self.options, min(self.options.episodes, load.utterances)
        features = options.fragments * len(options.lengths)
        frames = options.fragments * options.lengths[-1] / matching.STEP
        kept = 4 * features * (3 * episodes + _MOST_ASKED + 2 * load.keywords)
        return int(kept + 28 * episodes**2 + 10 * frames * matching.WIDEST)


def _key(frames: np.ndarray) -> int:
    return int(digest(frames)[:15], 16)

"""Who says what and when, as a scenario writes it."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    ConfigDict,
    Field,
    WrapValidator,
    model_validator,
)

from firstwords.agents.caregivers.policy import Policy
from firstwords.encoders.basics.ages import months
from firstwords.encoders.basics.describing import Label, Study, with_keywords
from firstwords.encoders.basics.names import fold
from firstwords.encoders.basics.settings import Count, Settings, Several, Share
from firstwords.encoders.basics.wording import prose
from firstwords.encoders.corpus import columns_in

MOST_UTTERANCES = 20_000_000
BY_LENGTH = ("shortest-first", "longest-first")
_RIVALS = (("utterances", "tokens"), ("speakers", "talkers"), ("keywords", "vocabulary"))

Weight = Annotated[float, Field(gt=0)]
Months = Annotated[float, BeforeValidator(lambda age: months(age) if isinstance(age, str) else age)]
_All = BeforeValidator(lambda length: None if length == "all" else length)

REST = "rest"
_ROUNDING = 0.015  # three shares of 0.33 are thirds


def _column(name: str) -> str:
    return "keyword" if fold(name) == "keywords" else fold(name)


def _weights(shares: Mapping[str, float | str]) -> dict[str, float]:
    """With a number in place of `rest`."""
    given = sum(share for share in shares.values() if not isinstance(share, str))
    rest = max(round(1 - given, 12), 0)
    return {name: rest if isinstance(share, str) else share for name, share in shares.items()}


def _checked_shares(shares: dict[str, float | str]) -> dict[str, float | str]:
    """Scaled in silence, a swept share of 0.1 beside a fixed 0.3 would be a quarter."""
    if len(set(map(fold, shares))) < len(shares):
        raise ValueError("a value is named twice")
    rests = list(shares.values()).count(REST)
    if rests > 1:
        raise ValueError("only one value can have the rest")
    weights = _weights(shares).values()
    total = sum(weights)
    if not total:
        raise ValueError("give some value a share above 0")
    is_ratio = not rests and all(weight % 1 == 0 for weight in weights)
    if not is_ratio and abs(total - 1) > _ROUNDING:
        raise ValueError(
            f"these shares add up to {total:g}. Make that 1, which `rest` in place of one share "
            "does, or give a ratio in whole numbers"
        )
    return shares


ColumnShares = Annotated[
    dict[str, Annotated[float, Field(ge=0)] | Literal["rest"]], AfterValidator(_checked_shares)
]


_ORDERS = {
    "mixed": "random",
    "blocked": prose("in blocks"),
    "corpus": prose("that of the corpus"),
    "reversed": "reversed",
    "shuffled": "shuffled",
    "skewed": prose("random, with shares by Zipf's law"),
    "developmental": prose("in stages"),
    "shortest-first": prose("shortest first"),
    "longest-first": prose("longest first"),
}


def _has_levels(study: Study) -> bool:
    return study.order in ("blocked", "skewed")


class Input(Settings):
    """Which utterances are said, and how clearly. Schedules and stages share these keys."""

    utterances: Annotated[
        Annotated[int, Field(ge=1, le=MOST_UTTERANCES)] | None,
        _All,
        Label("the number of utterances", unit="as set"),
    ] = None
    """The length in utterances. Without a length (or with `all`), all that fit are said once."""
    tokens: Annotated[
        Annotated[int, Field(ge=1, le=10 * MOST_UTTERANCES)] | None,
        _All,
        Label("the number of tokens", unit="as set"),
    ] = None
    """The length in tokens, up to the end of the utterance that reaches it."""
    ages: Annotated[
        Annotated[list[Months], Field(min_length=2, max_length=2)] | None,
        Label("the child's age", unit="months, without the upper end", form="to"),
    ] = None
    """The child's age in months or as `2;06`: from the first up to, not including, the second."""
    speakers: Annotated[
        dict[str, Weight] | Several[str], Label("the speakers", unit="with any shares")
    ] = []
    """Who speaks: names, or names with their shares, as in `{mother: 3, father: 1}`."""
    talkers: Annotated[
        Count | list[Weight] | None,
        Label("the number of speakers", unit="or their shares, in rotation over replicates"),
    ] = None
    """Who speaks, rotating over replicates: how many, in equal shares, or a share for each."""
    shares: Annotated[
        dict[str, ColumnShares],
        Label("the shares of the utterances", entry="the share of utterances with {}"),
    ] = {}
    """For any columns of the corpus, each value's share of the utterances, as in
    `{language: {eng: 0.7, spa: 0.3}}`. Shares add up to 1, and one may be `rest`; or they are a
    ratio in whole numbers. Utterances with any other value are not said. Columns can be combined:
    `{speaker+language: {mother+eng: 1, father+spa: 1}}`."""
    keywords: Annotated[Several[str], Label("the only keywords")] = []
    """Only utterances whose keywords are all among these."""
    vocabulary: Annotated[
        Count | None, Label("the number of keywords", unit="drawn for each replicate")
    ] = None
    """The same, with the first so many of the keywords, shuffled in each replicate."""
    where: Annotated[dict[str, Several[str]], Label("the only utterances kept", form="or")] = {}
    """Only utterances with these values in these columns of the corpus."""
    min_length: Annotated[Weight | None, Label("the least length of an utterance")] = None
    """Only utterances at least this long."""
    max_length: Annotated[Weight | None, Label("the greatest length of an utterance")] = None
    """Only utterances at most this long."""
    length_in: Annotated[
        Literal["words", "seconds", "units"] | None, Label("the unit of length")
    ] = None
    """What a length counts. For limits, `words` by default (of speech, from its `text` column).
    For an order, words if they are known, and otherwise `seconds` or `units`."""
    repeat: Annotated[bool, Label("repetition once the utterances ran out", optional=True)] = False
    """Say utterances again when they run out. Otherwise that is an error."""
    snr: Annotated[
        float | None,
        Field(ge=-40, le=100),
        Label("the signal-to-noise ratio", unit="dB, with added white noise"),
    ] = None
    """Add white noise to the audio, this many dB below the speech."""
    noisy: Annotated[
        Share | None, Label("the share of utterances with noise", unit="drawn at random", form="%")
    ] = None
    """With `snr`: the share of the utterances that get the noise. By default, all."""
    missing: Annotated[
        Share | None,
        Label("the share of utterances with nothing in view", form="%", when=with_keywords),
    ] = None
    """Replaces `visual.missing` here."""
    wrong: Annotated[
        Share | None,
        Label(
            "the share of utterances with the wrong keywords in view", form="%", when=with_keywords
        ),
    ] = None
    """Replaces `visual.wrong` here."""
    distractors: Annotated[
        int | None,
        Field(ge=0, le=100),
        Label("the number of distractors", unit="in each scene", when=with_keywords),
    ] = None
    """Replaces `visual.distractors` here."""

    @model_validator(mode="after")
    def _no_rivals(self) -> Self:
        for one, other in _RIVALS:
            if getattr(self, one) and getattr(self, other):
                raise ValueError(f"give {one} or {other}, not both: set one to null")
        columns = set(map(_column, self.shares))
        if len(columns) < len(self.shares):
            raise ValueError("shares names a column twice")
        if "speaker" in columns and (self.speakers or self.talkers):
            raise ValueError("shares.speaker says who speaks, so speakers and talkers cannot apply")
        if self.max_length and (self.min_length or 0) > self.max_length:
            raise ValueError("min_length is above max_length")
        ordered = getattr(self, "order", None) in BY_LENGTH
        if self.length_in and not (self.min_length or self.max_length or ordered):
            raise ValueError("length_in goes with min_length, max_length or an order by length")
        return self

    @property
    def weights(self) -> dict[str, dict[str, float]]:
        """The `shares`, all as numbers."""
        return {column: _weights(shares) for column, shares in self.shares.items()}

    @property
    def shared_columns(self) -> set[str]:
        """The columns whose values are given shares, by any key."""
        columns = {_column(column) for name in self.shares for column in columns_in(name)}
        if self.talkers or (self.speakers and isinstance(self.speakers, dict)):
            columns.add("speaker")
        return columns


class Stage(Input):
    """One stage of a developmental schedule."""

    name: Annotated[str | None, Label("the name")] = None
    """What figures call it."""
    order: Annotated[
        Literal["mixed", "corpus", "shortest-first", "longest-first"] | None,
        Label("the order", _ORDERS),
    ] = None
    """The order within the stage: by default, corpus for transcripts and mixed otherwise."""


class Spacing(Settings):
    """Target words, said at even gaps among other talk."""

    targets: Annotated[Several[str], Label("the target keywords")] = []
    """The target keywords."""
    choose: Annotated[
        Count | None, Label("the number of target keywords", unit="drawn for each replicate")
    ] = None
    """Or else how many targets there are. Each replicate draws its own."""
    times: Annotated[
        int, Field(ge=1, le=10_000), Label("the number of utterances with each target")
    ] = 4
    """In how many utterances each target comes."""
    gap: Annotated[
        int,
        Field(ge=0, le=MOST_UTTERANCES),
        Label("the gap", unit="other utterances between two with one target"),
    ] = 0
    """How many other utterances lie between two of one target. At 0 they are massed."""
    delay: Annotated[
        int,
        Field(ge=0, le=MOST_UTTERANCES),
        Label("the delay", unit="last utterances, with no target"),
    ] = 0
    """How many utterances with no target come at the end."""

    @model_validator(mode="after")
    def _has_targets(self) -> Self:
        if bool(self.targets) == bool(self.choose):
            raise ValueError(
                "name the targets, or give `choose`, the number to draw; one of the two"
            )
        if len(set(map(fold, self.targets))) < len(self.targets):
            raise ValueError("a target is named twice")
        return self


def _keeping_a_policy(kind: Any, as_text: Any) -> Any:
    """From Python it may be the policy itself, until a scenario gives that a name."""
    return kind if isinstance(kind, Policy) else as_text(kind)


class Role(Settings):
    """A caregiver's part in a schedule. Any further keys are options of its kind."""

    model_config = ConfigDict(extra="allow")

    kind: Annotated[str, WrapValidator(_keeping_a_policy), Label("the kind of caregiver")] = (
        "scripted"
    )
    """How it reacts: one of the kinds below, or your own `module:Class`."""
    responsiveness: Annotated[
        Share,
        Label("the share of turns on which the caregiver could react", form="%", optional=True),
    ] = 1
    """The share of its turns on which it may react. At 0 it keeps to the script."""
    voice: Annotated[Several[str], Label("the caregiver's voice")] = []
    """The speakers whose utterances it says; by default, any."""
    share: Annotated[Weight, Label("the weight in sharing out the turns")] = 1
    """Its share of the turns, against the other caregivers' shares."""

    @property
    def reacts(self) -> bool:
        return self.kind.reacts if isinstance(self.kind, Policy) else self.kind != "scripted"


NamedRole = Annotated[
    Role,
    BeforeValidator(lambda role: {"kind": role} if isinstance(role, str | Policy) else role or {}),
]

_GOES_WITH = {
    "by": ("blocked", "skewed"),
    "blocks": ("blocked", "skewed"),
    "block_size": ("blocked",),
    "skew": ("skewed",),
    "unit": ("reversed", "shuffled"),
    "stages": ("developmental",),
    "spacing": ("mixed", "corpus", "shuffled"),
}
_SELECTING = {*Input.model_fields, "shorten"}
_INHERITED = {"snr", "noisy", "missing", "wrong", "distractors", "repeat"}  # by the stages


class Schedule(Input):
    """Who says what and when.

    Examples
    --------
    >>> fw.Schedule(order="blocked", by="speaker")
    Schedule(order='blocked', by='speaker')
    """

    order: Annotated[
        Literal[
            "mixed",
            "blocked",
            "corpus",
            "reversed",
            "shuffled",
            "skewed",
            "developmental",
            "shortest-first",
            "longest-first",
        ],
        Label("the order", _ORDERS),
    ] = "mixed"
    """`mixed` spreads speakers and keywords evenly at random. `stages` implies `developmental`."""
    by: Annotated[
        str | None, Label("the column that set the blocks or ranks", when=_has_levels)
    ] = None
    """The column to block by (default `speaker`) or to skew (default `keyword`)."""
    blocks: Annotated[
        Literal["counterbalanced", "random"] | list[str],
        Label("the order of the blocks or ranks", when=_has_levels),
    ] = "counterbalanced"
    """The order of the blocks, or of the levels from commonest to rarest."""
    block_size: Annotated[Count | None, Label("the size of a block", unit="utterances")] = None
    """Change block after this many utterances, and go round until all are said."""
    skew: Annotated[
        float,
        Field(ge=0, le=10),
        Label("the exponent of Zipf's law", when=lambda study: study.order == "skewed"),
    ] = 1
    """Zipf's exponent: the level of rank k gets a share of 1 / k^skew."""
    unit: Annotated[
        str | None,
        Label(
            "the pieces that were reordered whole",
            {
                "utterance": "utterances",
                "transcript": "transcripts",
                "variation_set": "variation sets, and the other utterances",
            },
            unit="or runs of one value in a column",
            when=lambda study: study.order in ("reversed", "shuffled"),
        ),
    ] = None
    """What is reversed or shuffled whole: each `utterance`, `transcript` or `variation_set`, or
    each run of one value in another column. By default, transcripts if there are several."""
    match_tokens: Annotated[bool, Label("matching in tokens", optional=True)] = False
    """All the schedules that have this say as many tokens as the smallest of them has."""
    take: Annotated[
        Literal["first", "random"] | None,
        Label(
            "the utterances taken",
            {"first": "the first in the corpus", "random": "drawn for each replicate"},
            unit="where there were more than needed",
        ),
    ] = None
    """Which utterances are said, if there are more than enough. By default they are drawn at
    `random`; but of transcripts the `first` are taken, unless there is `match_tokens` or `vary`."""
    spacing: Annotated[Spacing | None, Label("the spacing")] = None
    """Target words, how often and how far apart they come, and a delay after them."""
    stages: Annotated[list[Stage], Label("the stages")] = []
    """The stages of a developmental schedule. Without `repeat`, no utterance is in two."""
    same_as: Annotated[
        str | None, Label("the schedule whose very utterances and scenes it had")
    ] = None
    """Say exactly what that schedule says, as clearly and with the same things in view."""
    caregiver: Annotated[NamedRole | None, Label("the caregiver")] = None
    """A caregiver that takes turns with the learner, as in `{kind: repeat-errors}`."""
    caregivers: Annotated[dict[str, NamedRole], Label("the caregivers")] = {}
    """Several of those, by name."""
    yoked_to: Annotated[str | None, Label("the schedule that it was yoked to")] = None
    """Overhear what that schedule's caregiver says to another learner of the same kind."""
    shorten: Annotated[bool, Label("shortening where there were too few", optional=True)] = False
    """If the corpus holds less than the length, say all of it, and note that in the report."""

    @model_validator(mode="before")
    @classmethod
    def _stages_imply_the_order(cls, values: Any) -> Any:
        staged = isinstance(values, dict) and values.get("stages")
        return {"order": "developmental", **values} if staged else values

    @model_validator(mode="after")
    def _every_key_has_an_effect(self) -> Self:
        given = set(self.model_dump(exclude_defaults=True, warnings=False))
        self._check_order(given)
        self._check_stages(given)
        self._check_roles(given)
        self._check_reactions()
        self._check_voices()
        self._check_length(given)
        self._check_noise()
        self._check_same_as(given)
        return self

    def _check_order(self, given: set[str]) -> None:
        for key, orders in _GOES_WITH.items():
            if key in given and self.order not in orders:
                raise ValueError(f"{key} goes with order: {' or '.join(orders)}, not {self.order}")
        skewed = _column(self.by or "keyword")
        if self.order == "skewed" and skewed in self.shared_columns:
            raise ValueError(
                f"a skewed schedule sets its own shares of {skewed}; remove the other ones"
            )
        if self.spacing and self.shares:
            raise ValueError(
                "spacing says each target a fixed number of times, so shares cannot apply"
            )

    def _check_stages(self, given: set[str]) -> None:
        if self.order == "developmental" and not self.stages:
            raise ValueError("a developmental schedule needs stages")
        length = sum(stage.utterances or 0 for stage in self.stages)
        if length > MOST_UTTERANCES:
            raise ValueError(
                f"its stages have {length:,} utterances in all; the limit is {MOST_UTTERANCES:,}"
            )
        misplaced = (given & _SELECTING) - _INHERITED
        if self.stages and misplaced:
            raise ValueError(f"put {min(misplaced)} in the stages")

    def _check_roles(self, given: set[str]) -> None:
        if self.yoked_to and (others := given - {"yoked_to"}):
            raise ValueError(
                f"a yoked schedule says what the other does, so {min(others)} cannot apply"
            )
        if self.caregiver and self.caregivers:
            raise ValueError("give caregiver or caregivers, not both")
        if self.same_as and self.names_caregivers:
            raise ValueError("same_as only reorders, so it takes no caregiver")
        if self.caregiver and self.caregiver.share != 1:
            raise ValueError("a single caregiver has all the turns, so it takes no share")

    def _check_reactions(self) -> None:
        if not any(role.reacts for role in self.roles.values()):
            return
        blocks = map(_column, columns_in(self.by or ""))
        by_keyword = self.order == "blocked" and "keyword" in blocks
        by_length = self.order in BY_LENGTH or any(
            stage.order in BY_LENGTH for stage in self.stages
        )
        if by_keyword or by_length:
            raise ValueError(
                "a caregiver that reacts would break an order by keyword or length; use stages "
                "with `keywords` or `max_length`, which it keeps to"
            )
        if self.spacing:
            raise ValueError("a caregiver that reacts would break the spacing")
        if any("keyword" in part.shared_columns for part in self._parts):
            raise ValueError("a caregiver that reacts would break the shares of the keywords")

    def _check_voices(self) -> None:
        voices = [[fold(name) for name in role.voice] for role in self.roles.values()]
        if not any(voices):
            return
        if not all(voices) or len(set().union(*voices)) < sum(map(len, voices)):
            raise ValueError("give every caregiver a voice of its own, or none of them one")
        chosen = any(part.speakers or "speaker" in part.shared_columns for part in self._parts)
        if chosen or self.order == "skewed":
            raise ValueError(
                "the voices say who speaks, so speakers, their shares, talkers and skew cannot "
                "apply"
            )

    def _check_length(self, given: set[str]) -> None:
        rivals = given & {"utterances", "tokens", "repeat", "stages", "spacing"}
        if self.match_tokens and rivals:
            raise ValueError(f"match_tokens sets the length, so {min(rivals)} cannot apply")
        if self.spacing and self.tokens:
            raise ValueError("spacing counts utterances, so give utterances in place of tokens")

    def _check_noise(self) -> None:
        for part in self._parts:
            concerned = self._parts if part is self else [self, part]
            if part.noisy is not None and all(each.snr is None for each in concerned):
                raise ValueError("noisy needs snr, the level of the noise")

    def _check_same_as(self, given: set[str]) -> None:
        choosing = sorted(given & (_SELECTING - {"length_in"}))
        choosing += sorted(given & {"match_tokens", "take", "spacing"})
        if self.order in ("skewed", "developmental"):
            choosing.append(self.order)
        if self.same_as and choosing:
            raise ValueError(f"same_as only reorders, so {choosing[0]} cannot apply")

    @property
    def _parts(self) -> list[Input]:
        return [self, *self.stages]

    @property
    def names_caregivers(self) -> bool:
        return bool(self.caregiver or self.caregivers)

    @property
    def roles(self) -> dict[str, Role]:
        return self.caregivers or {"caregiver": self.caregiver or Role()}

    @property
    def other_schedules(self) -> list[str]:
        """The schedules from which it takes what it says."""
        return list(filter(None, [self.same_as, self.yoked_to]))

    @property
    def inputs(self) -> list[Input]:
        """The stages, with the schedule's own settings as their defaults; or itself."""
        inputs: list[Input] = [self._inheriting(stage) for stage in self.stages] or [self]
        voices: dict[str, float] = {}
        for role in self.roles.values():
            voices |= {name: role.share / len(role.voice) for name in role.voice}
        if not voices:
            return inputs
        speakers = voices if len(self.roles) > 1 else list(voices)
        return [part.model_copy(update={"speakers": speakers}) for part in inputs]

    def _inheriting(self, stage: Stage) -> Stage:
        return stage.model_copy(update=self.model_dump(include=_INHERITED - stage.model_fields_set))

"""Whose speech the learner hears, decided by each speaker's role."""

from collections import Counter
from collections.abc import Sequence

from firstwords.encoders.basics.errors import InputError, listing, suggest
from firstwords.encoders.basics.names import fold
from firstwords.encoders.basics.wording import prose

ADULTS = frozenset({
    "adult", "aunt", "babysitter", "camera_operator", "caregiver", "caretaker", "clinician",
    "doctor", "experimenter", "family_friend", "father", "grandfather", "grandmother",
    "grandparent", "housekeeper", "investigator", "mother", "nanny", "nurse", "observer",
    "parent", "relative", "target_adult", "teacher", "therapist", "uncle", "visitor",
})  # fmt: skip
CHILDREN = frozenset(
    {"boy", "brother", "child", "girl", "playmate", "sibling", "sister", "target_child", "teenager"}
)


def role_key(role: str) -> str:
    return fold(role).replace(" ", "_")


def is_target(role: str, code: str) -> bool:
    """Whether a speaker is a child whom the transcript is about."""
    return role_key(role) == "target_child" or (code == "CHI" and role_key(role) not in ADULTS)


class Roles:
    """Admits the speakers whose role is wanted, and counts the utterances of the others."""

    def __init__(self, wanted: Sequence[str]) -> None:
        self.wanted = {role_key(role) for role in wanted}
        self.utterances: Counter[str] = Counter()

    def admits(self, role: str) -> bool:
        key = role_key(role)
        return bool({key, "all"} & self.wanted) or (key in ADULTS and "adults" in self.wanted)

    def count(self, role: str, utterances: int = 1) -> None:
        self.utterances[role] += utterances

    def left_out(self) -> Counter[str]:
        counts: Counter[str] = Counter()
        for role, utterances in self.utterances.most_common():
            if not self.admits(role):
                counts[prose(f"utterances by {self._who(role)}")] += utterances
        return counts

    def _who(self, role: str) -> str:
        if not role:
            return prose("speakers with no role")
        if role_key(role) in CHILDREN:
            return "children"
        if role_key(role) in ADULTS:
            return prose(f"speakers with the role {role}, which corpus.roles does not list")
        return prose(f"speakers with the role {role}, who may not be adults")

    def check(self, source: object) -> None:
        """Refuse a misspelt role, and a choice of roles that leaves no speech."""
        present = {role_key(role) for role in self.utterances if role}
        for role in sorted(self.wanted - present - ADULTS - CHILDREN - {"adults", "all"}):
            hint = suggest(role, ["adults", "all", *sorted(present)])
            raise InputError(f"corpus.roles: nobody in {source} has the role '{role}'. {hint}")
        if not self.utterances:
            raise InputError(f"{source}: there are no utterances.")
        if not any(map(self.admits, self.utterances)):
            speech = (
                prose("adult speech")
                if self.wanted == {"adults"}
                else prose("speech in the chosen roles")
            )
            found = listing(f"{role or 'no role'} ({n:,})" for role, n in self.utterances.items())
            raise InputError(
                f"{source}: there is no {speech}. The utterances are by: {found}. "
                "To learn from these, set corpus.roles to their roles, or to all."
            )

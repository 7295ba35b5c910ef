"""A caregiver who follows the learner's gaze."""

from firstwords.agents.caregivers.policy import Keywords, Policy


class FollowIn(Policy):
    """Names what the learner is looking at."""

    about = "It named what the learner was looking at."
    needs_answers, needs_gaze = False, True

    def name(self, planned: Keywords, attended: Keywords) -> str | None:
        if len(attended) == 1 and attended[0] in self.words:
            return attended[0]
        return None

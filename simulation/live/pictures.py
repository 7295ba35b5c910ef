"""The pictures that a learner is shown."""

import base64
import io

from PIL import Image

from firstwords.agents.learner import Learner
from firstwords.encoders.utterance import Cues, Visual
from firstwords.simulation.model.run import Run


class ShownPictures:
    """A learner gets only a picture's code. So whenever it sees something, this deals the same
    picture from a second deck, which is shuffled alike."""

    def __init__(self, run: Run, learner: Learner) -> None:
        self.by_turn: list[dict[str, int]] = []  # the picture of each thing that it took in
        self._gallery = gallery = run.code.gallery
        see = learner.see
        if not (gallery and see):
            return
        deal = gallery.dealer(run.visual_noise())
        pictured = set(gallery.keywords)

        def see_and_note(things: tuple[str, ...], row: int) -> tuple[Visual, Cues]:
            self.by_turn.append({thing: deal(thing, row) for thing in things if thing in pictured})
            return see(things, row)

        learner.see = see_and_note

    def thumbnails(self, turn: int) -> dict[str, str]:
        """Of each thing, as a PNG in base 64. Pictures that came as features have none."""
        if not (self._gallery and self._gallery.thumbnails):
            return {}
        pngs = {}
        for thing, picture in self.by_turn[turn].items():
            content = io.BytesIO()
            Image.fromarray(self._gallery.thumbnails[picture]).save(content, "PNG")
            pngs[thing] = base64.b64encode(content.getvalue()).decode()
        return pngs

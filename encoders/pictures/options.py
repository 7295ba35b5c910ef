"""The keys of `visual` that are about pictures."""

from typing import Annotated, Literal

from pydantic import Field

from firstwords.encoders.basics.describing import Detail, Label, Study, is_noted
from firstwords.encoders.basics.hub import ModelName
from firstwords.encoders.basics.settings import Settings, UserPath
from firstwords.encoders.corpus import PICTURE


def _have_a_column(study: Study) -> bool:
    return PICTURE in study.corpus_columns


def _split_on_their_own(study: Study) -> bool:
    """As against with their utterances."""
    return study.code == "pictures" and (not _have_a_column(study) or is_noted(study, "own split"))


ABOUT_PICTURES = (
    Detail(
        "We held out a share of each keyword's pictures.",
        when=lambda study: _split_on_their_own(study) and not is_noted(study, "things"),
    ),
    Detail(
        "We held out a share of each keyword's things.",
        when=lambda study: _split_on_their_own(study) and is_noted(study, "things"),
    ),
    Detail(
        "No training picture was shown again until all of that keyword's had been.",
        when=lambda study: not _have_a_column(study),
    ),
    Detail(
        "A picture was held out unless a training utterance had it.",
        when=lambda study: not (_split_on_their_own(study) or is_noted(study, "things")),
    ),
    Detail(
        "A picture was held out unless a training utterance had it or another of the same thing.",
        when=lambda study: not _split_on_their_own(study) and is_noted(study, "things"),
    ),
    Detail(
        "A picture's code was the square roots of its weights on the prototypes, scaled to sum to "
        "one."
    ),
    Detail(
        "A probe offered one held-out picture of each keyword.",
        when=lambda study: not is_noted(study, "none held out"),
    ),
    Detail(
        "A probe offered one training picture of each keyword.",
        when=lambda study: is_noted(study, "none held out"),
    ),
    Detail(
        "These were drawn for each replicate and, in a probe on held-out utterances, for each "
        "utterance."
    ),
    Detail("An utterance kept any picture of its own.", when=_have_a_column),
    Detail(
        "A picture's score was the product of its code with the learner's answer, over its "
        "product with the mean training code. This coding was chosen among 44 variants, on "
        "development pictures of handwritten digits."
    ),
    Detail("Cite your pictures, and any model that made their features.", advice=True),
)


class PictureOptions(Settings):
    path: Annotated[
        UserPath | None,
        Label("the source of the pictures", when=lambda study: not _have_a_column(study)),
    ] = None
    """For `pictures`: a folder with a subfolder of pictures or `.npy` files for each keyword. A
    corpus with a `picture` column needs none."""
    built_in: Annotated[
        Literal["digits"] | None,
        Label(
            "the built-in pictures", when=lambda study: not (study.path or _have_a_column(study))
        ),
    ] = None
    """Pictures to use if neither `path` nor the corpus gives any: scikit-learn's handwritten
    digits, for keywords such as `7` or `seven`."""
    model: Annotated[ModelName | None, Label("the vision model")] = None
    """A vision model whose features take the place of pixels: its name on the Hugging Face Hub,
    such as `facebook/dinov2-small`, or its folder. Needs `[pretrained]`."""
    held_out: Annotated[
        float,
        Field(gt=0, lt=1),
        Label("the share held out", unit="about", form="%", when=_split_on_their_own),
    ] = 0.2
    """The share of each keyword's pictured things that is kept for the test. A `picture` column
    follows the split of its utterances instead, if any are held out."""
    subfolders: Annotated[
        Literal["things", "ignored"],
        Label(
            "the subfolders", {"things": "views of one thing", "ignored": "ignored"}, optional=True
        ),
    ] = "things"
    """Each folder below a keyword's holds views of one thing, which stay on one side of the split;
    or such folders say nothing, as when they hold varieties."""
    find_altered: Annotated[bool, Label("altered copies looked for", optional=True)] = True
    """Keep crops, mirror images, turned or brightened copies and successive frames on one side of
    the split."""
    masks: Annotated[
        Literal["ask", "leave-out", "keep"],
        Label(
            "what seemed to be masks",
            {
                "ask": "left out if named after a photograph",
                "leave-out": "left out",
                "keep": "shown",
            },
            optional=True,
        ),
    ] = "ask"
    """What seems to be a mask is left out if it is named after a photograph, and otherwise asked
    about; or it is always left out; or it is shown like any other picture."""
    prototypes: Annotated[
        int | None, Field(ge=2, le=2000), Label("the number of prototypes", unit="as set")
    ] = None
    """How many typical looks code a picture. By default, 30 for each keyword, up to 500,
    but at least 4 for each."""
    skip_unusable: Annotated[bool, Label("unusable pictures left out", optional=True)] = False
    """Leave out, and count, the pictures that cannot be read."""
    thumbnails: Annotated[bool, Label("thumbnails saved with the results", optional=True)] = False
    """Put a few of your pictures, and blends of them, into the results and the report."""

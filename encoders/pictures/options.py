"""The keys of `visual` that are about pictures."""

from typing import Annotated, Literal

from pydantic import Field

from firstwords.encoders.basics.hub import ModelName
from firstwords.encoders.basics.settings import Settings, UserPath


class PictureOptions(Settings):
    path: UserPath | None = None
    """For `pictures`: a folder with a subfolder of pictures or `.npy` files for each keyword. A
    corpus with a `picture` column needs none."""
    built_in: Literal["digits"] | None = None
    """Pictures to use if neither `path` nor the corpus gives any: scikit-learn's handwritten
    digits, for keywords such as `7` or `seven`."""
    model: ModelName | None = None
    """A vision model whose features take the place of pixels: its name on the Hugging Face Hub,
    such as `facebook/dinov2-small`, or its folder. Needs `[pretrained]`."""
    held_out: Annotated[float, Field(gt=0, lt=1)] = 0.2
    """The share of each keyword's pictured things that is kept for the test. A `picture` column
    follows the split of its utterances instead, if any are held out."""
    subfolders: Literal["things", "ignored"] = "things"
    """Each folder below a keyword's holds views of one thing, which stay on one side of the split;
    or such folders say nothing, as when they hold varieties."""
    find_altered: bool = True
    """Keep crops, mirror images, turned or brightened copies and successive frames on one side of
    the split."""
    masks: Literal["ask", "leave-out", "keep"] = "ask"
    """What seems to be a mask is left out if it is named after a photograph, and otherwise asked
    about; or it is always left out; or it is shown like any other picture."""
    prototypes: Annotated[int, Field(ge=2, le=2000)] | None = None
    """How many typical looks code a picture. By default, 30 for each keyword, up to 500,
    but at least 4 for each."""
    skip_unusable: bool = False
    """Leave out, and count, the pictures that cannot be read."""
    thumbnails: bool = False
    """Put a few of your pictures, and blends of them, into the results and the report."""

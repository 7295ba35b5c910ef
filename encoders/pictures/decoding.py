"""A picture as it looks, and an array of features as it was saved."""

import io
import warnings
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from firstwords.encoders.pictures.sources import UNREAD

if TYPE_CHECKING:
    from PIL.Image import Image

THUMBNAIL = 32  # pixels along each side
_ENOUGH = (512, 512)  # a large JPEG is decoded at about this size, which is much quicker


class Unusable(Exception):
    """Says why, without naming the file."""


def content_of(image: Path | bytes) -> bytes:
    if isinstance(image, bytes):
        return image
    if image.suffix.lower() in UNREAD:
        raise Unusable("HEIC cannot be read. Export it as JPEG")
    try:
        return image.read_bytes()
    except OSError as error:
        raise Unusable(error.strerror) from None


def as_it_looks(content: bytes) -> "Image":
    """In RGB, turned as its rotation tag says, and on white where it is transparent."""
    from PIL import Image, ImageOps, UnidentifiedImageError

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of a great many pixels, or of odd tags
            opened = Image.open(io.BytesIO(content))
            opened.draft("RGB", _ENOUGH)
            image = ImageOps.exif_transpose(opened)
    except UnidentifiedImageError:
        raise Unusable("it is no picture of a known kind" if content else "it is empty") from None
    except Exception as error:  # decoders raise many kinds
        raise Unusable(f"it is damaged or too large ({error})") from None
    if image.mode.startswith("I;16"):  # Pillow would clip these at 255
        grey, clear = np.asarray(image), image.info.get("transparency")
        image = Image.fromarray(np.where(grey == clear, 255, grey >> 8).astype(np.uint8))
    elif image.mode in ("I", "F"):
        raise Unusable("its pixels have no fixed range. Save it with 8 or 16 bits")
    if not image.has_transparency_data:
        return image.convert("RGB")
    page = Image.new("RGBA", image.size, "white")
    return Image.alpha_composite(page, image.convert("RGBA")).convert("RGB")


def thumbnail(image: "Image") -> np.ndarray:
    """The whole picture, stretched to a square."""
    from PIL import Image

    return np.asarray(image.resize((THUMBNAIL, THUMBNAIL), Image.Resampling.BILINEAR))


def features_in(file: Path) -> np.ndarray:
    try:
        array = np.lib.format.open_memmap(file, mode="r")
    except OSError as error:
        raise Unusable(error.strerror) from None
    except (ValueError, EOFError):
        raise Unusable("it is not a whole .npy file of numbers") from None
    if array.dtype.kind not in "fiub" or not array.size:
        raise Unusable(f"it holds {array.dtype} in the shape {array.shape}, and no real numbers")
    if not (np.abs(features := np.array(array, float).ravel()) < 1e30).all():
        raise Unusable("it holds NaN or infinite values")
    return features.astype(np.float32)

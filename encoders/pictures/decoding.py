"""A picture as it looks, and an array of features as it was saved.

A picture's header decides whether it is too large, before it is decoded. A phone's JPEG of 200
megapixels takes 30 MB to read. A progressive JPEG of that size takes 600 MB, and a PNG at the limit
500 MB. Of an animation or a file with several pages, the first is taken. A TIFF of signed, 32-bit
or floating-point numbers has no fixed black and white, and is refused.
"""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from firstwords.encoders.basics.cache import checksum
from firstwords.encoders.basics.names import digest
from firstwords.encoders.basics.wording import prose
from firstwords.encoders.pictures.sources import UNREAD

if TYPE_CHECKING:
    from PIL.Image import Image

# In megapixels. A JPEG is decoded at an eighth of its size, and any other format whole.
LARGEST_JPEG = 300
LARGEST_OTHER = 120
_BAND = 2**20  # pixels that are converted at once

# Tags and their values, from the TIFF specification. EXIF uses the same.
_BITS = 258
_PHOTOMETRIC = 262
_ORIENTATION = 274
_SAMPLE_FORMAT = 339
_WHITE_IS_ZERO = 0
_SIGNED = 2
_TURNS = {
    2: "FLIP_LEFT_RIGHT",
    3: "ROTATE_180",
    4: "FLIP_TOP_BOTTOM",
    5: "TRANSPOSE",
    6: "ROTATE_270",
    7: "TRANSVERSE",
    8: "ROTATE_90",
}


class Unusable(Exception):
    """Says why, without naming the file."""


def fingerprint(image: Path | bytes) -> str:
    if isinstance(image, bytes):
        return digest(image)
    if image.suffix.lower() in UNREAD:
        raise Unusable("HEIC cannot be read. Export it as JPEG")
    try:
        if not image.stat().st_size:
            raise Unusable("it is empty")
        return checksum(image)
    except OSError as error:
        raise Unusable(error.strerror) from None


def size_fault(image: Path | bytes) -> str:
    """Why its header puts it past the limit, or "". Any other fault shows when it is decoded."""
    with suppress(Unusable), _opened(image) as opened:
        return _past_the_limit(opened)
    return ""


def as_it_looks(image: Path | bytes, enough: int) -> "Image":
    """In sRGB, turned as its rotation tag says, and on white where it is transparent.

    A large picture is shrunk, but not below `enough` pixels along a side.
    """
    from PIL import Image

    with _opened(image) as opened:
        _check_header(opened)
        opened.draft("RGB", (enough, enough))
        opened.load()
        small = _in_srgb(_shrunk(opened, enough), opened.info.get("icc_profile"))
        turn = _turn_of(opened)
    return small.transpose(Image.Transpose[turn]) if turn else small


@contextmanager
def _opened(image: Path | bytes) -> Iterator[Any]:
    """With only its header read. Our own limits take the place of Pillow's meanwhile."""
    from PIL import Image, UnidentifiedImageError

    pillows_limit = Image.MAX_IMAGE_PIXELS
    Image.MAX_IMAGE_PIXELS = None
    try:
        file = io.BytesIO(image) if isinstance(image, bytes) else image.open("rb")
        with file, warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of odd tags
            yield Image.open(file)
    except Unusable:
        raise
    except UnidentifiedImageError:
        raise Unusable("it is no picture of a kind that can be read. Save it as PNG") from None
    except Exception as error:  # decoders raise many kinds
        raise Unusable(f"it is damaged ({error})") from None
    finally:
        Image.MAX_IMAGE_PIXELS = pillows_limit


def _past_the_limit(opened: "Image") -> str:
    limit = LARGEST_JPEG if opened.format in ("JPEG", "MPO") else LARGEST_OTHER
    if opened.width * opened.height <= limit * 10**6:
        return ""
    return prose(
        f"it has {opened.width:,} x {opened.height:,} pixels, and the limit for "
        f"{opened.format} is {limit} megapixels. Make it smaller"
    )


def _check_header(opened: "Image") -> None:
    if fault := _past_the_limit(opened):
        raise Unusable(fault)
    if opened.mode in ("I", "F") or _SIGNED in _tiff_tags(opened).get(_SAMPLE_FORMAT, ()):
        raise Unusable("its pixels have no fixed black and white. Save it as PNG")


def _tiff_tags(opened: "Image") -> Any:
    return getattr(opened, "tag_v2", {})


def _shrunk(opened: "Image", enough: int) -> "Image":
    """Opaque, with 8 bits. It is converted in bands, so that no second large picture is made."""
    from PIL import Image

    factor = max(min(opened.size) // enough, 1)
    rows = factor * max(_BAND // (opened.width * factor), 1)
    bands = []
    for top in range(0, opened.height, rows):
        band = opened.crop((0, top, opened.width, min(top + rows, opened.height)))
        if band.mode.startswith("I;16"):
            band = _in_8_bits(band, _tiff_tags(opened))
        bands.append(_opaque(band).reduce(factor))
    small = Image.new(bands[0].mode, (bands[0].width, sum(band.height for band in bands)))
    for number, band in enumerate(bands):
        small.paste(band, (0, number * rows // factor))
    return small


def _in_8_bits(deep: "Image", tags: Any) -> "Image":
    """Pillow would clip deep greys at 255, and it heeds neither their depth nor which is white."""
    from PIL import Image

    stored = np.asarray(deep)
    [bits, *_] = tags.get(_BITS, [16])
    grey = (stored >> (bits - 8)).astype(np.uint8)
    if tags.get(_PHOTOMETRIC) == _WHITE_IS_ZERO:
        grey = 255 - grey
    grey[stored == deep.info.get("transparency", -1)] = 255
    return Image.fromarray(grey)


def _opaque(image: "Image") -> "Image":
    """In grey, RGB or CMYK, which are what a colour profile can describe."""
    from PIL import Image

    if image.mode == "La":  # Pillow converts this to nothing else
        image = image.convert("LA")
    mode = {"1": "L", "L": "L", "LA": "L", "CMYK": "CMYK"}.get(image.mode, "RGB")
    if image.has_transparency_data:
        page = Image.new("RGBA", image.size, "white")
        image = Image.alpha_composite(page, image.convert("RGBA"))
    return image.convert(mode)


def _in_srgb(image: "Image", profile: object) -> "Image":
    transform = _to_srgb(profile, image.mode) if isinstance(profile, bytes) else None
    return transform.apply(image) if transform else image.convert("RGB")


@lru_cache(maxsize=8)
def _to_srgb(profile: bytes, mode: str) -> Any:
    """None for a profile that is broken or is for another mode, which viewers pass over too."""
    from PIL import ImageCms

    try:
        return ImageCms.buildTransform(
            io.BytesIO(profile), ImageCms.createProfile("sRGB"), mode, "RGB"
        )
    except ImageCms.PyCMSError:
        return None


def _turn_of(opened: "Image") -> str | None:
    """Only this tag is read, since `exif_transpose` fails on a fault in any other.

    Pillow turns a TIFF as it loads it, and then drops the tag.
    """
    try:
        return _TURNS.get(opened.getexif().get(_ORIENTATION, 1))
    except Exception:  # a viewer shows the picture unturned if its tags are beyond reading
        return None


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

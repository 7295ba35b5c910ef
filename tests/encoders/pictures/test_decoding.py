import io
import struct
import zlib

import numpy as np
import pytest
from PIL import Image, ImageCms, ImageOps

from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.pictures import decoding
from firstwords.encoders.pictures.decoding import Unusable, as_it_looks
from firstwords.encoders.pictures.images import thumbnail


def saved(image, kind="PNG", **saving):
    content = io.BytesIO()
    image.save(content, kind, **saving)
    return content.getvalue()


def seen(image, kind="PNG", **saving):
    return thumbnail(as_it_looks(saved(image, kind, **saving), 128)).astype(float)


def row_of(content):
    return np.asarray(as_it_looks(content, 128))[0].tolist()


def tiff(data, bits, photometric, more=None):
    """A row of two pixels."""
    tags = {256: 2, 257: 1, 258: bits, 262: photometric, 273: 8, 279: len(data), **(more or {})}
    entries = [struct.pack("<HHII", tag, 3, 1, value) for tag, value in sorted(tags.items())]
    directory = struct.pack("<H", len(tags)) + b"".join(entries) + bytes(4)
    return b"II*\0" + struct.pack("<I", 24) + data.ljust(16, b"\0") + directory


def png(width, height, bits, **chunks):
    """In grey."""
    chunks = {"IHDR": struct.pack(">IIB4x", width, height, bits), **chunks, "IEND": b""}
    content = b"\x89PNG\r\n\x1a\n"
    for name, data in chunks.items():
        body = name.encode() + data
        content += struct.pack(">I", len(data)) + body + struct.pack(">I", zlib.crc32(body))
    return content


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "WEBP"])
def test_a_photograph_is_turned_as_its_tag_says(drawing, kind):
    stored = drawing("cup", 0).resize((400, 300))
    for orientation in range(1, 9):
        stored.getexif()[0x0112] = orientation
        upright = Image.fromarray(np.asarray(ImageOps.exif_transpose(stored)))
        assert np.abs(seen(stored, kind, exif=stored.getexif()) - seen(upright)).mean() < 3


def test_a_fault_in_other_tags_does_not_matter(drawing):
    stored = drawing("cup", 0)
    turned = struct.pack("<HHII", 0x0112, 3, 1, 6)
    resolution_as_text = struct.pack("<HHI4s", 0x011A, 2, 3, b"72")
    odd = b"Exif\0\0II*\0\x08\0\0\0\x02\0" + turned + resolution_as_text + bytes(4)
    upright = stored.transpose(Image.Transpose.ROTATE_270)
    for kind in ("JPEG", "PNG"):
        assert np.abs(seen(stored, kind, exif=odd) - seen(upright)).mean() < 4
        assert np.abs(seen(stored, kind, exif=b"Exif\0\0nonsense") - seen(stored)).mean() < 4


def test_every_way_to_store_a_picture_looks_the_same():
    ink = np.tril(np.full((32, 32), 200, np.uint8))
    plain = Image.fromarray(255 - ink)
    black = Image.new("L", (32, 32))
    palette = Image.fromarray(ink // 200).convert("P")
    palette.putpalette([0, 0, 0, 55, 55, 55])
    forms = [
        seen(Image.merge("RGBA", [black] * 3 + [Image.fromarray(ink)])),
        seen(Image.merge("LA", [black, Image.fromarray(ink)])),
        seen(palette, transparency=0),
        seen(palette, "GIF", transparency=0),
        seen(palette, transparency=bytes([0, 255])),
        seen(Image.fromarray(257 * (255 - ink).astype(np.uint16))),
        seen(Image.fromarray(257 * (255 - ink).astype(">u2")), "TIFF"),
        seen(Image.fromarray(257 * 55 * (ink // 200).astype(np.uint16)), transparency=0),
        seen(plain.convert("CMYK"), "TIFF"),
        seen(plain.convert("CMYK"), "JPEG", quality=100),
        seen(plain.convert("YCbCr"), "TIFF", compression="tiff_lzw"),
        seen(plain.convert("YCbCr"), "TIFF"),
        seen(plain.convert("RGB").convert("LAB"), "TIFF"),
        seen(plain, icc_profile=b"broken"),
    ]
    assert [np.abs(x - seen(plain)).max() <= 2 for x in forms] == [True] * len(forms)


@pytest.mark.parametrize(
    ("content", "greys"),
    [
        (tiff(struct.pack("<2H", 0, 0xC000), 16, photometric=0), [255, 63]),
        (tiff(struct.pack("<2H", 0, 0xC000), 16, photometric=1), [0, 192]),
        (tiff(bytes([0xFF, 0xF8, 0x00]), 12, photometric=1), [255, 128]),
        (tiff(bytes([0, 192]), 8, photometric=0), [255, 63]),
        (tiff(bytes([0x0C]), 4, photometric=0), [255, 51]),
        (tiff(bytes([0x40]), 1, photometric=0), [255, 0]),
        (png(2, 1, 2, tRNS=b"\0\1", IDAT=zlib.compress(b"\0\x60")), [255, 170]),
        (png(2, 1, 4, tRNS=b"\0\1", IDAT=zlib.compress(b"\0\x12")), [255, 34]),
    ],
    ids=range(8),
)
def test_greys_of_any_depth_run_from_black_to_white(content, greys):
    assert row_of(content) == [[grey] * 3 for grey in greys]


@pytest.mark.parametrize(("bits", "form"), [(8, 2), (16, 2), (32, 1), (32, 3)])
def test_signed_and_floating_greys_are_refused(bits, form):
    with pytest.raises(Unusable, match="no fixed black and white"):
        row_of(tiff(bytes(8), bits, photometric=1, more={339: form}))


def test_a_colour_profile_is_heeded():
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = profile.replace(b"rXYZ", b"....").replace(b"gXYZ", b"rXYZ").replace(b"....", b"gXYZ")
    [colour] = row_of(saved(Image.new("RGB", (1, 1), (200, 50, 0)), icc_profile=swapped))
    assert colour == pytest.approx([50, 200, 0], abs=2)


def test_a_large_picture_is_shrunk_in_bands_as_it_would_be_whole(drawing, monkeypatch):
    large = drawing("cup", 0).resize((403, 301))
    monkeypatch.setattr(decoding, "_BAND", 3000)
    assert np.array_equal(as_it_looks(saved(large), 100), large.reduce(3))


def test_size_is_checked_in_the_header_and_by_our_limit_alone(drawing, monkeypatch):
    with pytest.raises(Unusable, match="20,000 x 10,000 pixels.*PNG is 120 megapixels"):
        row_of(png(20_000, 10_000, 8, IDAT=b""))
    small = saved(drawing("cup", 0), "JPEG")
    vast = small.replace(struct.pack(">2H", 48, 64), struct.pack(">2H", 20_000, 20_000))
    with pytest.raises(Unusable, match="JPEG is 300 megapixels"):
        row_of(vast)
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 100)
    assert len(row_of(small)) == 64 and Image.MAX_IMAGE_PIXELS == 100


def test_a_picture_past_the_limit_is_refused_before_any_is_decoded(album, folder, monkeypatch):
    (folder / "shoe" / "vast.png").write_bytes(png(20_000, 10_000, 8, IDAT=b""))
    monkeypatch.setattr(decoding, "as_it_looks", lambda *_: pytest.fail("one was decoded"))
    with pytest.raises(InputError, match="too large.*\n  shoe/vast.png: it has 20,000 x 10,000"):
        album(folder)

"""Pictures in and out of files, as phones and cameras save them."""

import io
import math
import warnings
import zlib
from pathlib import Path
from typing import BinaryIO

import cv2
import numpy as np

from calibration.files import write_atomically
from companion.errors import CompanionError
from companion.phrases import phrase
from hardware.camera import Image

SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".bmp", ".tif", ".tiff")
READABLE = (*SUFFIXES, ".heic", ".heif")
MAX_BYTES = 100_000_000
MAX_PIXELS = 65_000_000
"""A phone's "64 megapixels" are a little more."""
WORKING_PIXELS = 4_000_000
MIN_SIDE = 32
MAX_ASPECT = 10
KEPT_QUALITY = 92
"""Of a JPEG that may be learned from again."""
MAX_UPLOAD_BYTES = 25_000_000
MAX_UPLOAD_PIXELS = 13_000_000
"""As decoded, which for a JPEG can be an eighth of each side. More would not fit in the table's memory."""
_DRAFT_SLACK = 0.85  # a JPEG may come out this much smaller, rather than twice as large
_FORMATS = ("JPEG", "PNG", "WEBP", "BMP", "TIFF")
_HEIF_BRANDS = (b"ftypheic", b"ftypheix", b"ftyphevc", b"ftypmif1", b"ftypmsf1")


def load_picture(path: Path, longest_side: int | None = None) -> Image:
    """Upright by its EXIF tag, as 8-bit blue, green, red, and of at most WORKING_PIXELS."""
    return load_with_scale(path, longest_side)[0]


def load_with_scale(path: Path, longest_side: int | None = None) -> tuple[Image, float]:
    """The picture, and how many of the file's pixels lie across one of its own."""
    try:
        if not path.is_file():
            raise CompanionError(f"There is no picture at {path}. Check the name.")
        if path.stat().st_size > MAX_BYTES:
            raise _too_large(str(path))
        with path.open("rb") as file:
            return _decode(file, str(path), longest_side, MAX_PIXELS)
    except PermissionError as error:
        raise CompanionError(f"No permission to read {path}. Change its permissions.") from error


def from_upload(content: bytes, longest_side: int) -> Image:
    return _decode(io.BytesIO(content), phrase("That photo"), longest_side, MAX_UPLOAD_PIXELS)[0]


def _decode(file: BinaryIO, called: str, longest_side: int | None, most_held: int) -> tuple[Image, float]:
    from PIL import Image as Pillow
    from PIL import ImageOps, UnidentifiedImageError

    from companion.vision.strips import shrunk

    try:
        formats = _formats_for(file, called)
        with warnings.catch_warnings(action="ignore"), Pillow.open(file, formats=formats) as picture:
            width, height = picture.size
            _check_size(width, height, called)
            scale = max(
                1, math.sqrt(width * height / WORKING_PIXELS), max(width, height) / (longest_side or math.inf)
            )
            slack = 1 if longest_side else _DRAFT_SLACK
            picture.draft(None, (math.ceil(width / scale * slack), math.ceil(height / scale * slack)))
            # A progressive JPEG is held whole, however small it is decoded.
            if (width * height if picture.info.get("progressive") else math.prod(picture.size)) > most_held:
                raise CompanionError(
                    phrase(
                        "{picture} is over {most} megapixels. Save it as JPEG, or save a smaller copy.",
                        picture=called,
                        most=most_held // 10**6,
                    )
                )
            if picture.format == "TIFF":
                picture.load()  # which also turns it upright
            further = min(1, max(width, height) / scale / max(picture.size))
            small = shrunk(picture, file, (round(picture.width * further), round(picture.height * further)))
            picture.close()
            image = cv2.cvtColor(np.asarray(ImageOps.exif_transpose(small)), cv2.COLOR_RGB2BGR)
    except Pillow.DecompressionBombError as error:
        raise _too_large(called) from error
    except MemoryError as error:
        raise CompanionError(
            phrase("{picture} does not fit in memory. Save a smaller copy.", picture=called)
        ) from error
    except UnidentifiedImageError as error:
        raise CompanionError(
            phrase("{picture} is not a picture that can be read. Save it as JPEG or PNG.", picture=called)
        ) from error
    except (OSError, SyntaxError, ValueError, EOFError, RuntimeError, zlib.error) as error:
        raise CompanionError(
            phrase("{picture} is damaged or cut short. Copy it again, or take it again.", picture=called)
        ) from error
    return image, max(width, height) / max(image.shape[:2])


def _check_size(width: int, height: int, called: str) -> None:
    if width * height > MAX_PIXELS:
        raise _too_large(called)
    if min(width, height) < MIN_SIDE:
        raise CompanionError(
            phrase(
                "{picture} is under {least} pixels across. Use the full-size picture.",
                picture=called,
                least=MIN_SIDE,
            )
        )
    if max(width, height) > MAX_ASPECT * min(width, height):
        raise CompanionError(
            phrase(
                "{picture} is over {most} times as long as it is wide. Use an ordinary photo.",
                picture=called,
                most=MAX_ASPECT,
            )
        )


def _formats_for(file: BinaryIO, called: str) -> tuple[str, ...]:
    brand = file.read(12)[4:]
    file.seek(0)
    if brand not in _HEIF_BRANDS:
        return _FORMATS
    try:
        from pi_heif import register_heif_opener
    except ImportError as error:
        raise CompanionError(
            phrase(
                "{picture} is in HEIC, which cannot be read here. Save it as JPEG. On an iPhone, choose "
                "Most Compatible under Settings, Camera, Formats.",
                picture=called,
            )
        ) from error
    register_heif_opener()
    return ("HEIF",)


def _too_large(called: str) -> CompanionError:
    return CompanionError(
        phrase(
            "{picture} is over the limit of {pixels} megapixels or {size} MB. Save a smaller copy.",
            picture=called,
            pixels=MAX_PIXELS // 10**6,
            size=MAX_BYTES // 10**6,
        )
    )


def shrink(image: Image, longest_side: float) -> Image:
    scale = longest_side / max(image.shape[:2])
    size = [max(1, round(side * scale)) for side in image.shape[1::-1]]
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA) if scale < 1 else image


def to_jpeg(image: Image, *, longest_side: int | None = None, quality: int = 80) -> bytes:
    if longest_side:
        image = shrink(image, longest_side)
    return cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def from_jpeg(jpeg: bytes) -> Image:
    """For JPEGs that the companion wrote itself."""
    image = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR) if jpeg else None
    if image is None:
        raise CompanionError(phrase("A stored picture is damaged. Copy its file again."))
    return image


def save_picture(image: Image, path: Path) -> None:
    if path.suffix.lower() not in SUFFIXES:
        raise CompanionError(f"Cannot tell what kind of picture {path} should be. End its name in .jpg or .png.")
    try:
        write_atomically(path, cv2.imencode(path.suffix.lower(), image)[1].tobytes())
    except OSError as error:
        raise CompanionError(f"Cannot write {path}: {error.strerror}. Choose another place.") from error

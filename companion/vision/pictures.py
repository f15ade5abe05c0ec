"""Pictures in and out of files, as phones and cameras save them."""

import io
import warnings
from pathlib import Path
from typing import BinaryIO

import cv2
import numpy as np

from calibration.files import write_atomically
from companion.errors import CompanionError
from hardware.camera import Image

SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".bmp", ".tif", ".tiff")
READABLE = (*SUFFIXES, ".heic", ".heif")
MAX_BYTES = 100_000_000
MAX_PIXELS = 64_000_000
MIN_SIDE = 32
KEPT_QUALITY = 92
"""Of a JPEG that may be learned from again."""
MAX_UPLOAD_BYTES = 25_000_000
MAX_UPLOAD_PIXELS = 13_000_000
"""As decoded, which for a JPEG can be an eighth of each side. More would not fit in the table's memory."""
_FORMATS = ("JPEG", "PNG", "WEBP", "BMP", "TIFF")
_HEIF_BRANDS = (b"ftypheic", b"ftypheix", b"ftyphevc", b"ftypmif1", b"ftypmsf1")


def load_picture(path: Path, longest_side: int | None = None) -> Image:
    """Upright by its EXIF tag, as 8-bit blue, green, red. Its size is checked before it is decoded."""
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
    return _decode(io.BytesIO(content), "That photo", longest_side, MAX_UPLOAD_PIXELS)


def _decode(file: BinaryIO, called: str, longest_side: int | None, most_decoded: int) -> Image:
    from PIL import Image as Pillow
    from PIL import ImageOps, UnidentifiedImageError

    try:
        formats = _formats_for(file, called)
        with warnings.catch_warnings(action="ignore"), Pillow.open(file, formats=formats) as picture:
            if picture.width * picture.height > MAX_PIXELS:
                raise _too_large(called)
            if min(picture.size) < MIN_SIDE:
                raise CompanionError(f"{called} is under {MIN_SIDE} pixels across. Use the full-size picture.")
            if longest_side and (scale := longest_side / max(picture.size)) < 1:
                size = max(1, round(picture.width * scale)), max(1, round(picture.height * scale))
                picture.draft(None, size)
            if picture.width * picture.height > most_decoded:
                raise CompanionError(f"{called} is over {most_decoded // 10**6} megapixels. Save it as JPEG.")
            if longest_side and picture.mode == "RGB":
                # Before it is turned, so that only one full-size copy is ever held.
                picture.thumbnail((longest_side, longest_side), Pillow.Resampling.HAMMING, reducing_gap=None)
            upright = ImageOps.exif_transpose(picture) or picture
            if upright.mode.startswith("I"):
                # Pillow would clip 16-bit grey rather than scale it.
                upright = Pillow.fromarray((np.asarray(upright) >> 8).astype(np.uint8))
            image = cv2.cvtColor(np.asarray(upright.convert("RGB")), cv2.COLOR_RGB2BGR)
    except Pillow.DecompressionBombError as error:
        raise _too_large(called) from error
    except UnidentifiedImageError as error:
        raise CompanionError(f"{called} is not a picture that can be read. Save it as JPEG or PNG.") from error
    except (OSError, SyntaxError, ValueError, EOFError, RuntimeError) as error:
        raise CompanionError(f"{called} is damaged or cut short. Copy it again, or take it again.") from error
    return shrink(image, longest_side) if longest_side else image


def _formats_for(file: BinaryIO, called: str) -> tuple[str, ...]:
    brand = file.read(12)[4:]
    file.seek(0)
    if brand not in _HEIF_BRANDS:
        return _FORMATS
    try:
        from pi_heif import register_heif_opener
    except ImportError as error:
        raise CompanionError(
            f"{called} is in HEIC, which cannot be read here. Save it as JPEG. On an iPhone, choose "
            "Most Compatible under Settings, Camera, Formats."
        ) from error
    register_heif_opener()
    return ("HEIF",)


def _too_large(called: str) -> CompanionError:
    return CompanionError(
        f"{called} is over the limit of {MAX_PIXELS // 10**6} megapixels or {MAX_BYTES // 10**6} MB. "
        "Save a smaller copy."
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
        raise CompanionError("A stored picture is damaged. Copy its file again.")
    return image


def save_picture(image: Image, path: Path) -> None:
    if path.suffix.lower() not in SUFFIXES:
        raise CompanionError(f"Cannot tell what kind of picture {path} should be. End its name in .jpg or .png.")
    try:
        write_atomically(path, cv2.imencode(path.suffix.lower(), image)[1].tobytes())
    except OSError as error:
        raise CompanionError(f"Cannot write {path}: {error.strerror}. Choose another place.") from error

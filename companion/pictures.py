"""Pictures in and out of files, as phones and cameras save them."""

import warnings
from pathlib import Path

import cv2
import numpy as np

from calibration.files import write_atomically
from companion.errors import CompanionError
from hardware.camera import Image

SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".bmp", ".tif", ".tiff")
MAX_BYTES = 100_000_000
MAX_PIXELS = 64_000_000
MIN_SIDE = 32
_FORMATS = ("JPEG", "PNG", "WEBP", "BMP", "TIFF")


def load_picture(path: Path) -> Image:
    """Upright by its EXIF tag, as 8-bit blue, green, red. Its size is checked before it is decoded."""
    from PIL import Image as Pillow
    from PIL import ImageOps, UnidentifiedImageError

    too_large = CompanionError(
        f"{path} is over the limit of {MAX_PIXELS // 10**6} megapixels or {MAX_BYTES // 10**6} MB. "
        "Save a smaller copy."
    )
    try:
        if not path.is_file():
            raise CompanionError(f"There is no picture at {path}. Check the name.")
        if path.stat().st_size > MAX_BYTES:
            raise too_large
        with warnings.catch_warnings(action="ignore"), Pillow.open(path, formats=_FORMATS) as picture:
            if picture.width * picture.height > MAX_PIXELS:
                raise too_large
            if min(picture.size) < MIN_SIDE:
                raise CompanionError(f"{path} is under {MIN_SIDE} pixels across. Use the full-size picture.")
            upright = ImageOps.exif_transpose(picture) or picture
            if upright.mode.startswith("I"):
                # Pillow would clip 16-bit grey rather than scale it.
                upright = Pillow.fromarray((np.asarray(upright) >> 8).astype(np.uint8))
            return cv2.cvtColor(np.asarray(upright.convert("RGB")), cv2.COLOR_RGB2BGR)
    except Pillow.DecompressionBombError as error:
        raise too_large from error
    except UnidentifiedImageError as error:
        raise CompanionError(f"{path} is not a picture that can be read. Save it as JPEG or PNG.") from error
    except PermissionError as error:
        raise CompanionError(f"No permission to read {path}. Change its permissions.") from error
    except (OSError, SyntaxError, ValueError, EOFError) as error:
        raise CompanionError(f"{path} is damaged or cut short. Copy it again, or take it again.") from error


def shrink(image: Image, longest_side: int) -> Image:
    scale = longest_side / max(image.shape[:2])
    return cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA) if scale < 1 else image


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

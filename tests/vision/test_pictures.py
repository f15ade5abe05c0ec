import io
import struct
import sys
import zlib
from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image

from companion.errors import CompanionError
from companion.games.dotto import DOTTO
from companion.storage.profiles import load_folder
from companion.vision import pictures
from companion.vision.pictures import from_upload, load_picture, load_with_scale, save_picture

PICTURE = cv2.resize(np.random.default_rng(1).integers(0, 256, (3, 4, 3), np.uint8), (160, 120))
HEIC = Path(__file__).with_name("turned.heic")
RGB = Image.fromarray(PICTURE[..., ::-1].copy())


def turned_by_exif(path):
    exif = Image.Exif()
    exif[0x0112] = 6
    RGB.rotate(90, expand=True).save(path, "JPEG", exif=exif, quality=98)


WAYS_TO_SAVE = {
    "phone.jpg": turned_by_exif,
    "alpha.png": lambda path: RGB.convert("RGBA").save(path),
    "deep.png": lambda path: cv2.imwrite(str(path), PICTURE.astype(np.uint16) * 257),
    "print.jpg": lambda path: RGB.convert("CMYK").save(path, quality=98),
    "Zoë's café 1.JPG": lambda path: RGB.save(path, "JPEG", quality=98),
    "misnamed.jpg": lambda path: RGB.save(path, "PNG"),
}


@pytest.mark.parametrize("name", WAYS_TO_SAVE)
def test_pictures_read_alike_however_they_were_saved(tmp_path, name):
    WAYS_TO_SAVE[name](tmp_path / name)
    loaded = load_picture(tmp_path / name)
    assert (loaded.shape, loaded.dtype) == (PICTURE.shape, np.uint8)
    assert cv2.absdiff(loaded, PICTURE).mean() < 3


def test_16_bit_grey_is_scaled_not_clipped(tmp_path):
    cv2.imwrite(str(tmp_path / "grey.png"), PICTURE[..., 0].astype(np.uint16) * 257)
    assert (load_picture(tmp_path / "grey.png")[..., 1] == PICTURE[..., 0]).all()


@pytest.mark.parametrize("side", [9000, 60000])
def test_a_huge_picture_is_refused_from_its_header(tmp_path, side):
    png = bytearray(cv2.imencode(".png", PICTURE)[1])
    png[16:24] = struct.pack(">II", side, side)
    png[29:33] = struct.pack(">I", zlib.crc32(png[12:29]))
    (tmp_path / "huge.png").write_bytes(png)
    with pytest.raises(CompanionError, match="65 megapixels"):
        load_picture(tmp_path / "huge.png")


@pytest.mark.parametrize(
    ("content", "said"),
    [(b"", "not a picture"), (b"hello", "not a picture"), (cv2.imencode(".jpg", PICTURE)[1][:1500], "cut short")],
    ids=["empty", "text", "truncated"],
)
def test_a_bad_picture_is_named(tmp_path, content, said):
    (tmp_path / "bad.jpg").write_bytes(bytes(content))
    with pytest.raises(CompanionError, match=f"bad.jpg.*{said}"):
        load_picture(tmp_path / "bad.jpg")


def test_a_set_up_folder_is_read_whatever_the_spelling(tmp_path):
    for name in ("Done 1.JPG", "done_2.png", "._empty.jpg"):
        save_picture(PICTURE, tmp_path / name)
    (tmp_path / "notes.txt").write_text("not a picture")
    assert set(load_folder(tmp_path, DOTTO.learner())[0]) == {"done-1", "done-2"}
    save_picture(PICTURE, tmp_path / "done-1.png")
    with pytest.raises(CompanionError, match="two pictures called 'done-1'"):
        load_folder(tmp_path, DOTTO.learner())


def test_a_damaged_picture_is_left_out_of_a_folder_only_if_it_is_spare(tmp_path):
    for name in ("done-1.jpg", "IMG_1.jpg"):
        (tmp_path / name).write_bytes(b"hello")
    assert set(load_folder(tmp_path, DOTTO.learner())[1]) == {"done-1.jpg", "IMG_1.jpg"}
    (tmp_path / "skip.jpg").write_bytes(b"hello")
    with pytest.raises(CompanionError, match=r"skip\.jpg is not a picture"):
        load_folder(tmp_path, DOTTO.learner())


def test_a_large_photo_from_a_phone_is_shrunk_and_turned_upright():
    exif, file = Image.Exif(), io.BytesIO()
    exif[0x0112] = 6
    RGB.rotate(90, expand=True).resize((3600, 4800), Image.NEAREST).save(file, "JPEG", exif=exif)
    assert cv2.absdiff(from_upload(file.getvalue(), 160), PICTURE).mean() < 3


def test_an_upload_that_would_fill_the_memory_is_refused():
    file = io.BytesIO()
    Image.new("1", (4800, 3600)).save(file, "PNG")
    with pytest.raises(CompanionError, match=r"over 13 megapixels\. Save it as JPEG"):
        from_upload(file.getvalue(), 1600)


def test_a_progressive_upload_counts_at_its_full_size(monkeypatch):
    monkeypatch.setattr(pictures, "MAX_UPLOAD_PIXELS", 10_000)
    plain, progressive = io.BytesIO(), io.BytesIO()
    RGB.save(plain, "JPEG")
    RGB.save(progressive, "JPEG", progressive=True)
    assert from_upload(plain.getvalue(), 40).shape == (30, 40, 3)
    with pytest.raises(CompanionError, match="smaller copy"):
        from_upload(progressive.getvalue(), 40)


def test_a_phones_64_megapixels_are_decoded_small(tmp_path):
    RGB.convert("L").resize((9248, 6936), Image.NEAREST).save(tmp_path / "phone.jpg")
    image, scale = load_with_scale(tmp_path / "phone.jpg")
    assert image.shape == (1732, 2309, 3) and scale == pytest.approx(9248 / 2309)


@pytest.mark.parametrize("size", [(32, 60000), (60000, 32)])
def test_a_sliver_is_refused(tmp_path, size):
    Image.new("L", size).save(tmp_path / "sliver.png")
    with pytest.raises(CompanionError, match="10 times as long"):
        load_picture(tmp_path / "sliver.png")


@pytest.mark.parametrize("mode", ["L", "LA", "RGB", "RGBA"])
def test_a_png_is_read_exactly_without_being_held_whole(tmp_path, monkeypatch, mode):
    noise = np.random.default_rng(2).integers(0, 9, (700, 400, 3), np.uint8)
    picture = Image.fromarray(cv2.add(cv2.resize(PICTURE, (400, 700)), noise)).convert(mode)
    picture.save(tmp_path / "tall.png")
    monkeypatch.delattr("PIL.ImageFile.ImageFile.load")
    assert (load_picture(tmp_path / "tall.png")[..., ::-1] == np.asarray(picture.convert("RGB"))).all()
    (tmp_path / "cut.png").write_bytes((tmp_path / "tall.png").read_bytes()[:-3000])
    with pytest.raises(CompanionError, match="cut short"):
        load_picture(tmp_path / "cut.png")


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF"])
def test_any_format_is_shrunk_and_turned_upright(tmp_path, monkeypatch, kind):
    monkeypatch.setattr(pictures, "WORKING_PIXELS", 160 * 120)
    exif = Image.Exif()
    exif[0x0112] = 6
    RGB.rotate(90, expand=True).resize((480, 640)).save(tmp_path / "large", kind, exif=exif)
    image, scale = load_with_scale(tmp_path / "large")
    assert scale == 4 and cv2.absdiff(image, PICTURE).mean() < 3


def test_heic_is_read_where_its_library_is_installed():
    pytest.importorskip("pi_heif")
    assert cv2.absdiff(load_picture(HEIC), PICTURE).mean() < 3
    with pytest.raises(CompanionError, match=r"damaged|not a picture"):
        from_upload(HEIC.read_bytes()[:700], 1600)


def test_without_that_library_the_owner_is_told_to_save_as_jpeg(monkeypatch):
    monkeypatch.setitem(sys.modules, "pi_heif", None)
    with pytest.raises(CompanionError, match=r"HEIC.*Save it as JPEG"):
        load_picture(HEIC)

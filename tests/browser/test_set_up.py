from dataclasses import replace

from playwright.sync_api import expect

from companion.vision.dittle.learner import DittleLearner
from companion.vision.light import TOO_DARK
from companion.vision.pictures import to_jpeg
from tests.browser.thumbs import assert_fits_a_hand, expect_picture, headline, sheet, tap


def take_picture(table, phone):
    table.wait(0.2)
    with table.obeying():
        tap(phone, "Take the picture")


def test_dotto_is_learned_step_by_step_with_advice_and_a_retake(lay_table, take_phone):
    table = lay_table("dotto", set_up=False)
    scene, phone = table.scene, table.admit(take_phone())
    tap(phone, "Dotto", "link")
    tap(phone, "Set up Dotto")
    expect_picture(phone.get_by_alt_text("What the camera sees now"))

    room = scene.room
    scene.room = replace(room, lamp=replace(room.lamp, level=0.16))
    table.wait(0.2)
    expect(phone.get_by_text(TOO_DARK)).to_be_visible()
    assert_fits_a_hand(phone)
    scene.room = room

    scene.pose("empty")
    take_picture(table, phone)
    expect(headline(phone)).to_contain_text("Picture 2")
    tap(phone, "Take the last picture again")
    expect(headline(phone)).to_contain_text("Picture 1")

    while (step := table.simulation.panel.shown["setup"])["picture"]:
        assert not step["problem"]
        expect(headline(phone)).to_contain_text(step["instruction"])
        scene.pose(step["picture"])
        take_picture(table, phone)
    expect(headline(phone)).to_contain_text("All set!")
    expect_picture(phone.get_by_alt_text("marked with what was learned"))
    tap(phone, "Done")
    tap(phone, "Back", "link")
    expect(phone.get_by_role("link", name="Dotto")).to_contain_text("Ready")


def test_corners_are_dragged_onto_a_picture_that_was_refused(lay_table, take_phone, monkeypatch):
    told, next_step = [], DittleLearner.next_step
    monkeypatch.setattr(DittleLearner, "next_step", lambda *given: told.append(given[2]) or next_step(*given))
    table = lay_table("dittle", set_up=False)
    phone = table.admit(take_phone())
    tap(phone, "Dittle Battle", "link")
    tap(phone, "Set up Dittle Battle")
    table.scene.pieces = {
        key: piece for key, piece in table.scene.pieces.items() if key not in table.scene.loose()
    }
    take_picture(table, phone)
    expect(phone.locator(".note.error")).to_have_text(table.simulation.panel.shown["setup"]["problem"])

    tap(phone, "myself")
    expect(phone.locator(".banner")).to_have_text("Drag the four rings onto the corners of the 7x7 grid.")
    picture = phone.get_by_alt_text("The picture that was taken")
    expect_picture(picture)
    assert_fits_a_hand(phone)
    box = picture.bounding_box()
    phone.get_by_label("Corner 1").hover()
    phone.mouse.down()
    phone.mouse.move(box["x"] + 0.1 * box["width"], box["y"] + 0.2 * box["height"])
    phone.mouse.up()
    phone.get_by_label("Corner 3").press("ArrowRight")
    with table.obeying():
        tap(phone, "Use these corners")

    given = told[-1].corners["start"]
    height, width = table.simulation.controller.setup.newest.shape[:2]
    fractions = sorted((round(x / width, 2), round(y / height, 2)) for x, y in given)
    assert fractions == [(0.1, 0.2), (0.25, 0.75), (0.75, 0.25), (0.76, 0.75)]

    tap(phone, "Back to the camera")
    table.scene.lay_out()
    take_picture(table, phone)
    expect(headline(phone)).to_contain_text("All set!")


def test_photos_from_the_phone_are_shown_replaced_and_their_colours_renamed(lay_table, take_phone):
    table = lay_table("dotto")
    phone, photos = table.admit(take_phone()), table.scene.setup_pictures()
    tap(phone, "Dotto", "link")
    phone.get_by_text("Set up again").tap()
    tap(phone, "Set up Dotto")

    def send_photo(image, label="Use a photo"):
        with table.obeying():
            file = {"name": "IMG_1.jpg", "mimeType": "image/jpeg", "buffer": to_jpeg(image, quality=95)}
            expect(phone.get_by_label(label)).to_be_enabled()
            phone.get_by_label(label).set_input_files(file)

    send_photo(photos["empty"])
    expect(headline(phone)).to_contain_text("Practice card 1")
    send_photo(photos["done-1"] // 8)
    expect(phone.locator(".note.error")).to_contain_text("Practice card 1: It is too dark")
    send_photo(photos["done-1"])
    tap(phone, "Practice card 1")
    expect_picture(sheet(phone).get_by_alt_text("Practice card 1"))
    send_photo(photos["done-2"], "Replace it")
    assert_fits_a_hand(phone)
    tap(phone, "That's all the colours")
    expect(headline(phone)).to_contain_text("Skip card")
    send_photo(photos["skip"])
    expect(headline(phone)).to_contain_text("Reverse card")
    send_photo(photos["reverse"])
    expect(headline(phone)).to_contain_text("All set!")

    name = phone.get_by_label("Name of").first
    name.fill("<b>Zoë</b>")
    name.press("Enter")
    expect(phone.get_by_label("Name of <b>Zoë</b>")).to_be_visible()
    assert_fits_a_hand(phone)
    tap(phone, "Done")
    phone.get_by_text("Set up again").tap()
    tap(phone, "Use the previous set-up")
    sheet(phone).get_by_role("button", name="Go back").tap()
    expect(phone.get_by_label("Name of")).to_have_count(10)

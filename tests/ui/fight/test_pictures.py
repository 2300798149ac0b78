"""The GM's own pictures on tokens: given, kept, refused, and hidden from the players."""

import struct
import zlib

import msgspec
import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QColor, QDragEnterEvent, QDropEvent, QGuiApplication, QImage
from PySide6.QtWidgets import QApplication, QFileDialog

from flatfoot.fight.command import StoreRecords
from flatfoot.library.shelves import CREATURES, PICTURES
from flatfoot.storage.rescue import _rebuild, create, save_copy
from flatfoot.views.player_view import player_view
from flatfoot_ui.fight.grid.grid_model import NAME
from flatfoot_ui.tokens.picture_file import SUFFIXES, picture_from_file
from window_driver import LEFT, PLAIN

FIGHT = (
    "new Fighter pc class=fighter level=1 hp=40; add 2 goblins; add vampire; init Fighter 20 Vampire 9 g1 5 g2 4; start"
)


def filled(color, width=900, height=600):
    image = QImage(width, height, QImage.Format.Format_RGB32)
    image.fill(QColor(color))
    return image


@pytest.fixture
def file_of(tmp_path, qapp):
    def saved(color):
        path = tmp_path / f"{color}.png"
        filled(color).save(str(path))
        return path

    return saved


def drop(gm, table, index, path):
    """Goes through the top window, as a real drop does."""
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path) if not isinstance(path, QUrl) else path])
    at = table.viewport().mapTo(gm.window, table.visualRect(index).center())
    for event in (
        QDragEnterEvent(QPointF(at), Qt.DropAction.CopyAction, data, LEFT, PLAIN),
        QDropEvent(QPointF(at), Qt.DropAction.CopyAction, data, LEFT, PLAIN),
    ):
        QApplication.sendEvent(gm.window.windowHandle(), event)


def drop_on(gm, name, path):
    drop(gm, gm.grid, gm.index(name), path)


def hue(picture):
    """The nearest of a few colors to the picture's middle, or "" for no picture."""
    if not picture:
        return ""
    image = QImage.fromData(picture)
    return nearest(image.pixelColor(image.rect().center()))


def nearest(color):
    def distance(name):
        return sum(abs(a - b) for a, b in zip(QColor(name).getRgb(), color.getRgb(), strict=True))

    return min(("red", "lime", "blue", "black", "white"), key=distance)


def shown(gm, *names):
    return [hue(gm.grid.rows.row_view(gm.index(name).row()).token.picture) for name in names]


def public(gm):
    return {row.name: row.token for row in player_view(gm.fight, library=gm.session.library).rows}


def test_a_drop_is_scaled_down_painted_and_undone_in_one_step(open_window, file_of):
    gm = open_window(FIGHT)
    drop_on(gm, "Fighter", file_of("lime"))
    (stored,) = gm.session.library.all(PICTURES).values()
    assert QImage.fromData(stored).size().toTuple() == (384, 384)
    assert (
        nearest(gm.grid.viewport().grab().toImage().pixelColor(gm.grid.token_rect(0).center() - QPoint(5, 5))) == "lime"
    )
    assert shown(gm.press("Ctrl+Z"), "Fighter") == [""]
    assert not gm.session.library.all(PICTURES)
    assert shown(gm.press("Ctrl+Y"), "Fighter") == ["lime"]


def test_pictures_last_into_later_fights_and_through_a_new_name(open_window, file_of):
    gm = open_window(FIGHT)
    drop_on(gm, "Fighter", file_of("lime"))
    drop_on(gm, "g1", file_of("red"))
    assert shown(gm, "g1", "g2", "Vampire") == ["red", "red", ""]
    gm.close()
    gm = open_window("end; set Fighter name=Bors; add goblin")
    assert shown(gm, "Bors", "Goblin") == ["lime", "red"]


def test_one_picture_is_kept_once_and_goes_with_its_last_owner(open_window, file_of):
    gm = open_window(FIGHT)
    for name in ("Fighter", "Vampire"):
        drop_on(gm, name, file_of("red"))
    counts = []
    for name in ("Fighter", "Vampire"):
        counts.append(len(gm.session.library.all(PICTURES)))
        gm.pick(name).window.menus.actions["picture-remove"].trigger()
    assert (counts, len(gm.session.library.all(PICTURES)), shown(gm, "Fighter", "Vampire")) == ([1, 1], 0, ["", ""])


def test_a_paste_goes_to_the_selected(open_window):
    gm = open_window(FIGHT)
    QGuiApplication.clipboard().setImage(filled("blue"))
    try:
        assert "select" in gm.press("Ctrl+V").told[-1]
        assert shown(gm.pick("Vampire").press("Ctrl+V"), "Vampire", "Fighter") == ["blue", ""]
        QGuiApplication.clipboard().setText("words")
        assert "no picture to paste" in gm.press("Ctrl+V").told[-1]
    finally:
        QGuiApplication.clipboard().clear()


def test_a_file_is_chosen_for_one_copy_without_stopping_the_fight(open_window, file_of):
    gm = open_window(FIGHT)
    drop_on(gm, "g1", file_of("red"))
    gm.pick("g2").window.menus.actions["picture-own"].trigger()
    chooser = gm.window.findChild(QFileDialog)
    assert not chooser.isModal()
    chooser.fileSelected.emit(str(file_of("blue")))
    chooser.close()
    assert shown(gm, "g1", "g2") == ["red", "blue"]


def test_the_partys_rows_take_a_drop_too(open_window, file_of):
    gm = open_window(FIGHT)
    table = gm.press("F7").window.view.table
    drop(gm, table, table.rows.index(0, NAME), file_of("lime"))
    assert hue(table.rows.row_view(0).token.picture) == "lime"


def test_any_other_file_is_still_imported(open_window, tmp_path):
    gm = open_window(FIGHT)
    (tmp_path / "orc.txt").write_text("Orc: AC 6, HD 1, Att 1 (1d6), ML 8")
    drop_on(gm, "g1", tmp_path / "orc.txt")
    assert gm.window.tool_windows["import"].isVisible()


def png_header(width, height):
    def chunk(kind, body):
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(b"\0" * 9)) + chunk(b"IEND", b"")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("big.png", lambda: png_header(9, 9) + bytes(20 * 2**20), "larger than 20 MB"),
        ("wide.png", lambda: png_header(10_000, 5_001), "10,000 by 5,001 pixels"),
        ("words.jpg", lambda: b"not a picture", "not a picture that Flatfoot can read"),
        ("empty.png", lambda: b"", "not a picture that Flatfoot can read"),
        ("drawing.svg", lambda: b'<svg xmlns="http://www.w3.org/2000/svg"/>', "Use a JPEG"),
        ("cut.png", lambda: png_header(500, 500), "damaged"),
    ],
)
@pytest.mark.qt_log_ignore("libpng error", extend=True)
def test_a_refusal_names_its_cause_and_changes_nothing(open_window, tmp_path, name, content, cause):
    gm = open_window(FIGHT)
    (tmp_path / name).write_bytes(content())
    step = gm.campaign.store.step
    drop_on(gm, "Fighter", tmp_path / name)
    assert cause in gm.told[-1]
    assert gm.campaign.store.step == step


def test_a_link_is_not_fetched(open_window):
    gm = open_window(FIGHT)
    drop_on(gm, "Fighter", QUrl("http://127.0.0.1/face.png"))
    assert "only a link" in gm.told[-1]


def test_a_photo_is_turned_as_its_camera_says(qapp, tmp_path):
    image = filled("blue", 800, 800)
    for x in range(400):
        for y in range(800):
            image.setPixel(x, y, 0xFFFF0000)
    image.save(str(tmp_path / "photo.jpg"))
    exif = b"Exif\0\0MM\0*\0\0\0\x08" + struct.pack(">HHHIHHI", 1, 0x0112, 3, 1, 6, 0, 0)  # 6: a quarter turn clockwise
    jpeg = (tmp_path / "photo.jpg").read_bytes()
    (tmp_path / "photo.jpg").write_bytes(jpeg[:2] + b"\xff\xe1" + struct.pack(">H", len(exif) + 2) + exif + jpeg[2:])
    token = QImage.fromData(picture_from_file(tmp_path / "photo.jpg"))
    assert [nearest(token.pixelColor(x, y)) for x, y in ((300, 50), (50, 300))] == ["red", "blue"]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_every_offered_kind_of_file_is_read(qapp, tmp_path, suffix):
    path = tmp_path / f"face{suffix}"
    if suffix == ".gif":  # which Qt cannot write: one red pixel
        path.write_bytes(b"GIF89a\1\0\1\0\x80\0\0\xff\0\0\0\0\0,\0\0\0\0\1\0\1\0\0\2\2D\1\0;")
    else:
        assert filled("red").save(str(path))
    assert hue(picture_from_file(path)) == "red"


def test_a_cut_out_keeps_its_clear_ground(qapp, tmp_path):
    image = QImage(50, 50, QImage.Format.Format_ARGB32)
    image.fill(Qt.GlobalColor.transparent)
    image.save(str(tmp_path / "clear.png"))
    assert QImage.fromData(picture_from_file(tmp_path / "clear.png")).pixelColor(5, 5).alpha() == 0


@pytest.mark.parametrize("copy", [save_copy, _rebuild])
def test_a_copy_and_a_rescue_keep_the_pictures(open_window, file_of, tmp_path, copy):
    gm = open_window(FIGHT)
    drop_on(gm, "Vampire", file_of("red"))
    (tmp_path / "Copy.flatfoot").touch()
    copy(gm.campaign, tmp_path / "Copy.flatfoot")
    assert shown(open_window(path=tmp_path / "Copy.flatfoot"), "Vampire") == ["red"]


@pytest.mark.parametrize("hiding", ["set Vampire alias=Stranger", "conceal Vampire", "set Vampire name=Stranger"])
def test_the_players_get_neither_the_picture_nor_the_icon_of_the_disguised(open_window, file_of, hiding):
    gm = open_window(FIGHT + "; next")
    drop_on(gm, "Vampire", file_of("lime"))
    screen = gm.press("F8").window.tool_windows["players"]

    def green_pixels():
        screen.catch_up()
        image = screen.board.grab().toImage().scaled(160, 90)
        return sum(
            image.pixelColor(x, y).green() - image.pixelColor(x, y).red() > 200 for x in range(160) for y in range(90)
        )

    assert (public(gm)["Vampire"].icon, green_pixels() > 0) == ("skull", True)
    gm.play(hiding)
    assert green_pixels() == 0
    sent = msgspec.json.encode(screen.board.view)
    assert b"skull" not in sent
    assert not any(row.token.picture for row in screen.board.view.rows)
    assert b'"Va"' not in sent


def test_a_new_campaign_takes_the_pictures_of_the_creatures_that_it_takes(open_window, file_of, tmp_path):
    gm = open_window(FIGHT)
    gm.session.perform(StoreRecords("saving", {(CREATURES.kind, "vampire"): gm.who("Vampire").creature}))
    drop_on(gm, "Vampire", file_of("red"))
    create(tmp_path / "New.flatfoot", gm.campaign)
    assert shown(open_window("add vampire", tmp_path / "New.flatfoot"), "Vampire") == ["red"]


def test_an_impostor_looks_like_the_copies_that_it_stands_among(open_window, file_of):
    gm = open_window(FIGHT + "; set Vampire alias=Goblin")
    drop_on(gm, "g1", file_of("red"))
    drop_on(gm, "Vampire", file_of("lime"))
    tokens = public(gm)
    assert tokens["Goblin 3"] == tokens["Goblin 1"]
    assert (hue(tokens["Goblin 3"].picture), shown(gm, "Vampire")) == ("red", ["lime"])

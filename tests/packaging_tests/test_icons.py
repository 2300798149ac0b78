import os

import pytest
from PySide6.QtGui import QColor

from flatfoot_ui.app.app_icon import app_icon
from flatfoot_ui.theme.icons import pixmap

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
pytestmark = pytest.mark.usefixtures("qapp")
RED = "#ff0000"


def strongest(picture):
    image = picture.toImage()
    pixels = (image.pixelColor(x, y) for x in range(image.width()) for y in range(image.height()))
    return max(pixels, key=QColor.alpha)


@pytest.mark.parametrize("name", ["flag", "skull", "undo-2", "swords", "shield", "triangle-alert"])
def test_an_icon_is_drawn_in_its_color_on_nothing(name):
    picture = pixmap(name, RED, 24, 1.0)
    assert strongest(picture) == QColor(RED)
    assert picture.toImage().pixelColor(0, 0).alpha() == 0


def test_a_dense_screen_gets_more_pixels_in_the_same_room():
    picture = pixmap("flag", RED, 16, 2.0)
    assert (picture.width(), picture.deviceIndependentSize().width()) == (32, 16)


def test_an_icon_is_drawn_once_for_each_color():
    assert pixmap("flag", RED, 16, 1.0) is pixmap("flag", RED, 16, 1.0)
    assert strongest(pixmap("flag", "#0000ff", 16, 1.0)) == QColor("blue")


def test_an_unknown_name_is_refused():
    with pytest.raises(LookupError, match="flagg"):
        pixmap("flagg", RED, 16, 1.0)


def test_the_programs_icon_has_an_amber_shield():
    assert 30 < app_icon().pixmap(256).toImage().pixelColor(120, 190).hue() < 45

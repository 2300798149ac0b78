"""The fonts that ship with the program."""

import pytest
from PySide6.QtGui import QFontInfo

from flatfoot_ui.theme.current import theme


@pytest.mark.parametrize("italic", [False, True])
@pytest.mark.parametrize(("typeface", "family"), [("interface", "Inter"), ("book", "Literata")])
def test_each_weight_is_a_real_one(qapp, typeface, family, italic):
    weights = [400, 500, 600, 700]
    found = [QFontInfo(theme.font(40, weight, typeface, italic=italic)) for weight in weights]
    assert [(font.family(), font.weight(), font.italic()) for font in found] == [(family, w, italic) for w in weights]
    widths = [theme.width("Adult Black Dragon", 40, weight, typeface, italic=italic) for weight in weights]
    assert widths == sorted(set(widths))


def test_numerals_are_of_one_width(qapp):
    assert theme.width("111", 20, 400, "numerals") == theme.width("400", 20, 400, "numerals")
    assert theme.width("111", 20) < theme.width("400", 20)

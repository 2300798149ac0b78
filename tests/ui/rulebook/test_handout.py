import re

import pytest
from PySide6.QtWidgets import QFileDialog

from flatfoot.rules.armor.systems.registry import SYSTEMS
from flatfoot.rules.rule_options import presets
from flatfoot_ui.rulebook.handout import handout_html, handout_pdf
from flatfoot_ui.rulebook.rule_sentences import rules_in_force
from playing import Table

FIGHTER = "pc class=fighter level=5 hp=49 str=18 dex=10 con=16 armor=plate attack=longsword attack=longbow"
EIGHT = ";".join(f'new "Fighter of the Long and Winding Name {letter}" {FIGHTER}' for letter in "ABCDEFGH")


def pages(pdf):
    return len(re.findall(rb"/Type /Page\b", pdf))


@pytest.mark.parametrize("system", SYSTEMS)
def test_eight_characters_fit_one_page(qapp, system):
    fight = Table(f"rules system {system}; {EIGHT}").fight
    assert pages(handout_pdf(handout_html(fight, "Campaign", "Rules"), "Campaign")) == 1


def test_it_has_the_partys_numbers_and_no_secrets():
    script = f'rules scaling; new "<i>Fighter" {FIGHTER} notes=cursed; new Spy pc concealed; add ogre'
    html = handout_html(Table(script).fight, "Campaign", "Rules")
    assert "&lt;i&gt;Fighter" in html
    assert "+7, 1d8+7 slashing" in html  # Scaling DR adds proficiency to the damage
    assert not re.search("Ogre|Spy|cursed", html)


def test_the_act_writes_the_file_or_says_why_not(gm, monkeypatch, tmp_path):
    for path in (tmp_path / "Handout.pdf", tmp_path / "missing" / "Handout.pdf"):
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_, path=path: (str(path), ""))
        gm.window.menus.actions["handout"].trigger()
    assert pages((tmp_path / "Handout.pdf").read_bytes()) == 1
    assert "Could not write" in gm.told[-1]


def test_the_summary_names_only_rules_in_play():
    house, plain = (dict(rules_in_force(presets()[key].rules)) for key in ("house", "5e-2024"))
    assert "Marks per step: light 4, medium 6, heavy 8, thick 12" in house
    assert "A step costs 1 AC" in house["Armor wear"]
    assert "What marks armor: Full-damage hits" in house
    assert "12+2d6+3" in house["Critical hits: Maximum + roll"]
    assert [title.partition(":")[0] for title in plain] == ["Game", "Armor system", "Critical hits", "Initiative"]

import re

import pytest
from msgspec.structs import replace
from PySide6.QtGui import QTextDocument
from PySide6.QtWidgets import QFileDialog

from flatfoot.fight.change_rules import SetRules
from flatfoot.fight.state import Fight
from flatfoot.rules.armor.systems.registry import SYSTEMS
from flatfoot.rules.features.rule import NamedRules
from flatfoot.rules.own_rules.examples import examples
from flatfoot.rules.rule_options import presets
from flatfoot.rules.ruleset import RuleSet
from flatfoot_ui.rulebook.handout import handout_html, handout_images, handout_pdf
from flatfoot_ui.rulebook.rule_sentences import rules_in_force
from layout_checks import flaws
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


def words(script):
    document = QTextDocument()
    document.setHtml(handout_html(Table(script).fight, "Campaign", "Rules"))
    return " ".join(document.toPlainText().split())


@pytest.mark.parametrize(
    ("rule", "line"),
    [
        ("crit max+roll", "crit: 12+2d6+3"),
        ("crit double-dice", "crit: 4d6+3"),
        ("crit double-total", "crit: (2d6+3) × 2"),
        ("crit max", "crit: 15"),
        ("system penetration", "crit: 22"),  # the average of 12+2d6+3
    ],
)
def test_a_weapon_has_its_crit_line(qapp, rule, line):
    assert f"Maul +5, 2d6+3 bludgeoning · {line}" in words(
        f'rules {rule}; new Ann pc attack="Maul +5 2d6+3 bludgeoning"'
    )


def test_a_crit_line_has_what_features_add_and_every_weapon_has_one(qapp):
    weapons = " ".join(f"attack={name}" for name in ("greataxe", "javelin", "dagger", "club", "spear", "mace"))
    said = words(f"rules 5e-2014; new Brak pc class=barbarian level=9 str=18 {weapons}")
    assert "crit: 2d12+4 + 1d12" in said  # Brutal Critical
    assert said.count("· crit") == 6
    assert "crit on 19–20" in words("new Vex pc class=fighter level=3 feature=Champion attack=mace")
    assert "· crit" not in words(f"rules bx; new Brak pc {weapons}")


def test_it_teaches_the_formulas_and_lists_retainers(qapp):
    said = words(f"new Ann {FIGHTER}; new Hob hp=4 armor=leather retainer=on")
    for part in (
        "AC is 10 + armor + Dex + shield + dodge + deflection.",
        "Touch AC is 10 + all your Dex + dodge + deflection + size.",
        "Flat-footed AC is 10 + armor + shield + size",
        "against a hidden attacker",
        "A step costs 1 AC",
        "8 full blows leave the plate at −1. 49 18 10 18 0 of 8",
        "Hob Retainer",
    ):
        assert part in said
    assert "+ size" not in words("rules size off")


@pytest.mark.parametrize("system", SYSTEMS)
def test_each_system_gives_its_formulas(system):
    formulas = SYSTEMS[system].formulas(RuleSet(system=system))
    assert set(formulas) == {"system", "touch", "flat-footed", "wear"}


@pytest.mark.parametrize("system", SYSTEMS)
def test_six_characters_and_every_example_fit_one_page(qapp, system):
    fight, own = Table(f"rules system {system}; {EIGHT.rsplit(';', 2)[0]}").fight, examples()
    rules = replace(fight.rules, house_rules=own.everyone, armors=own.armors, weapons=own.weapons)
    html = handout_html(replace(fight, rules=rules), "Campaign", "Rules")
    assert "Drinking a potion is a bonus action" in html
    assert pages(handout_pdf(html, "Campaign")) == 1


def test_too_many_rules_run_on_and_the_preview_counts_the_pages(qapp):
    many = tuple(NamedRules(f"Rule {n}", text="Some words of a rule. " * 12) for n in range(120))
    html = handout_html(Fight({}, RuleSet(house_rules=many)), "Campaign", "Rules")
    assert handout_images(html, 200, 1)[1] == pages(handout_pdf(html, "Campaign")) > 1


def test_the_preview_follows_the_party_and_writes_the_file_or_says_why_not(open_window, monkeypatch, tmp_path):
    gm = open_window(f"new Ann {FIGHTER}")
    gm.window.menus.actions["handout"].trigger()
    preview = gm.window.tool_windows["handout"]
    assert (preview.pages.count(), flaws(preview)) == (1, [])
    gm.session.perform(SetRules(presets()["scaling"].rules))
    gm.qtbot.waitUntil(lambda: "Armor value is 5" in preview.html)
    paths = iter((tmp_path / "missing" / "Handout.pdf", tmp_path / "Handout.pdf"))
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(next(paths)), ""))
    gm.click("Save as PDF…")
    assert "Could not write" in preview.error.text()
    gm.click("Save as PDF…")
    assert pages((tmp_path / "Handout.pdf").read_bytes()) == 1


def test_the_summary_names_only_rules_in_play():
    house, plain = (dict(rules_in_force(presets()[key].rules)) for key in ("house", "5e-2024"))
    assert "Marks per step: light 4, medium 6, heavy 8, thick 12" in house
    assert "A step costs 1 AC" in house["Armor wear"]
    assert "What marks armor: Full-damage hits" in house
    assert "12+2d6+3" in house["Critical hits: Maximum + roll"]
    assert [title.partition(":")[0] for title in plain] == ["Game", "Armor system", "Critical hits", "Initiative"]

"""Each kind of rule, made in the window and then seen in play."""

import pytest
from PySide6.QtWidgets import QApplication, QFileDialog

from flatfoot.bestiary.played.sentence_states import yours_in_creature
from flatfoot.exchange.import_files import read_text
from flatfoot.fight.roster.add_combatants import AddCreatures
from flatfoot.fight.state import Squad
from flatfoot.library.shelves import CREATURES
from flatfoot.rules.armor.defenses import defenses
from flatfoot.rules.rule_options import presets
from flatfoot_ui.creatures.creature_editor import show_creature_editor
from flatfoot_ui.forms.form_plan import choices
from flatfoot_ui.rulebook.handout import handout_html
from imported import CLAW
from layout_checks import flaws
from rule_writing import RuleWriter

FIGHT = """rules 5e-2014; new Ann pc hp=30 dex=14 armor=leather attack="Sword +5 1d8+3 slashing"
new Bo pc hp=30 ac=14 attack="Axe +5 1d8 slashing"; add ogre; init ann 20 bo 15 ogre 10; start"""
SWAP = "The target swaps its highest ability score with its lowest until the moon sets."
IMP = f"Bog Imp\nSmall fiend, evil\nArmor Class 13\nHit Points 9 (2d6 + 2)\nActions\nMoon Touch. {CLAW} {SWAP}\n"


@pytest.fixture
def gm(open_window):
    return open_window(FIGHT)


@pytest.fixture
def editor(gm):
    gm.window.menus.actions["own-rules"].trigger()
    return RuleWriter(gm, "rules")


def example(editor, key):
    shown = editor.window.example
    editor.gm.qtbot.waitUntil(lambda: not shown.asker.busy, timeout=60_000)
    return tuple(cell.text() for cell in shown.cells[key][1:])


def typed(gm, *lines):
    for line in lines:
        gm.view.bar.setFocus()
        gm.type(f"{line}\n")
    return gm


def labels(who):
    return [effect.label for effect in who.effects]


def test_flanking_for_plus_2(gm, editor):
    editor.click("Write a rule").menu("Add a condition", "An ally is next")
    editor.menu("Add a condition", "The attack is", "in melee").menu("Add what happens", "A bonus")
    assert gm.steps <= 10
    assert editor.window.own.form.sentence.text() == (
        "When a combatant attacks, if the attack is in melee and an ally is next to the target: the roll gets +2."
    )
    assert example(editor, "hit") == ("70%", "80%")  # the ogre's +6 against AC 13
    assert "My rule: +2" in editor.window.example.trial.log.text()
    assert flaws(editor.window) == []
    editor.write("Name", "Flanking").close_with("Use these rules")
    gm.pick("Ogre").use("Sword").type("7\n").click("Next turn").pick("Ogre").use("Axe")
    assert "Flanking: +2" in gm.session.waiting.asked.prompt
    gm.type("11\n6\n")
    assert gm.who("ogre").lost == 6


def test_a_brigandine(gm, editor):
    editor.click("Add: armor").write("Name", "Brigandine").click("AC: more")
    assert example(editor, "defense") == ("AC 13", "AC 17")
    assert flaws(editor.window) == []
    editor.close_with("Use these rules")
    assert "brigandine" in choices("armor", gm.fight.rules)
    typed(gm, "set ann armor=brigandine")
    assert defenses(gm.who("ann"), gm.fight.rules).normal.total == 17


def test_a_weapon(gm, editor):
    editor.click("Add: weapon").write("Name", "Katana").choose("Damage", "1d10").click("Finesse")
    editor.close_with("Use these rules")
    assert typed(gm, "set ann attack=katana").who("ann").creature.action("Katana").attack.damage == "1d10+2 slashing"


def test_crits_on_19(gm, editor):
    editor.click("Crits on 19")
    assert example(editor, "crit") == ("5%", "10%")
    editor.close_with("Use these rules")
    typed(gm.dice(19, 1, 2, 3, 4), "attack ann by ogre with greatclub")
    assert gm.who("ann").lost == 1 + 2 + 3 + 4 + 4


def test_a_player_can_call_a_natural_19_or_a_fumble(gm, editor):
    editor.click("Crits on 19", "Fumble table").close_with("Use these rules")
    gm.pick("Ogre").use("Sword")
    assert flaws(gm.window) == []
    gm.click("Natural 19")
    assert "2d8" in gm.session.waiting.asked.prompt.replace("1d8+1d8", "2d8")
    gm.type("9\n").pick("Ogre").use("Sword").press("F").type("6\n")
    assert labels(gm.who("ann")) == ["prone"]


def test_a_crit_table(gm, editor):
    editor.menu("Table", "On a critical hit").write("Text", "An ear flies off")
    assert "Crit table, 1d6 shows" in editor.window.example.trial.log.text()
    assert flaws(editor.window) == []
    editor.close_with("Use these rules")
    typed(gm.dice(20, 1, 1, 1, 1), "attack ann by ogre with greatclub").type("2\n")  # Ann's player rolls the d6
    assert "An ear flies off" in gm.log


def test_a_table_with_a_gap_is_not_used_until_it_is_filled(gm, editor):
    editor.menu("Table", "On a natural 1").choose("Die", "d12").click("Add a row", "Use these rules")
    assert "gap: it has no entry for 10–12" in editor.window.own.form.error.text()
    assert editor.window.isVisible()
    assert not gm.fight.rules.house_rules
    editor.write("Text", "The string snaps", nth=-1).close_with("Use these rules")
    typed(gm.dice(1, 11), "attack ann by ogre with greatclub")
    assert "The string snaps" in gm.log


def test_a_lingering_injury(gm, editor):
    editor.menu("Table", "On dropping to 0").close_with("Use these rules")
    typed(gm, "damage bo 30").type("4\n")
    assert "Limp" in labels(gm.who("bo"))


def test_a_potion_as_a_bonus_action(gm, editor):
    editor.click("Add: free text").write("Name", "Potions").write(
        "The rule in your words", "A potion is a <bonus> action."
    )
    editor.close_with("Use these rules")
    assert "A potion is a &lt;bonus&gt; action." in handout_html(gm.fight, "Table", "Rules")


def test_the_examples_switch_on_and_off_and_are_shared(gm, editor, monkeypatch, tmp_path):
    for chooser in ("getOpenFileName", "getSaveFileName"):
        monkeypatch.setattr(QFileDialog, chooser, lambda *_: (str(tmp_path / "Ours.toml"), ""))
    examples = list(editor.window.own.switches)
    written = editor.click(*examples, "Export…").window.rules
    assert (written.own_count, written.crit_range) == (7, 19)
    assert flaws(editor.window) == []
    assert editor.click(*examples).window.rules == presets()["5e-2014"].rules
    assert editor.click("Import…").window.rules == written


def test_a_rule_that_can_never_fire_says_why_and_esc_puts_back_the_old_one(gm, editor):
    before = editor.click("Flanking").window.rules
    editor.click("Edit Flanking").choose("Bonus", "+1d4").menu("Add an exception", "The attack is", "in melee")
    assert "can never fire" in editor.window.own.form.error.text()
    gm.press("Esc")
    assert editor.window.isVisible()
    assert editor.window.rules == before


def test_a_preset_keeps_the_gms_rules(gm, editor):
    editor.click("Flanking").window.start.textActivated.emit(presets()["scaling"].label)
    assert (editor.window.rules.system, editor.window.rules.own_count) == ("scaling", 1)


@pytest.mark.parametrize("way", ["its row", "the editor"])
def test_this_boss_regenerates_unless_it_took_cold_damage(gm, request, way):
    if way == "its row":
        gm.pick("Ogre").window.menus.actions["combatant-rule"].trigger()
    else:
        request.getfixturevalue("editor").menu("Write a rule for one creature", "Ogre")
    gm.steps = 0
    writer = RuleWriter(gm, "rule").choose("When", "starts its turn")
    writer.menu("Add an exception", "About it", "It took", "cold").menu("Add what happens", "Regain hit points")
    assert "heals 10" in writer.window.trial.log.text()
    assert flaws(writer.window) == []
    writer.close_with("Keep this rule")
    assert gm.steps <= 10
    typed(gm, "damage ogre 25 fire", "next", "next")
    assert gm.who("ogre").lost == 15
    typed(gm, "damage ogre 1 cold", "next", "next", "next")
    assert gm.who("ogre").lost == 16
    assert "unless it took cold damage" in gm.view.pane.block.toPlainText()
    assert yours_in_creature(gm.who("ogre").creature) == []


def test_the_creature_editor_gives_a_rule_that_outlasts_other_edits(gm):
    show_creature_editor(gm.window, gm.who("ogre").creature)
    creatures = RuleWriter(gm, "editor").menu("Write a rule", "For Greatclub")
    RuleWriter(gm, "rule").menu("Add what happens", "A condition").close_with("Keep this rule")
    creatures.window.entries.list.go_to(0)
    creatures.window.entries.text.insertPlainText("A huge club. ")
    creatures.window.close()
    (creature,) = gm.session.library.all(CREATURES).values()
    assert "A huge club" in creature.action("Greatclub").text
    gm.session.perform(AddCreatures(Squad(creature)))
    typed(gm.dice(18), f'attack bo by "{creature.name}" with greatclub')
    assert "prone" in labels(gm.who("bo"))


def test_a_sentence_of_yours_gets_its_rule_from_its_mark(open_window):
    gm = open_window("rules 5e-2014; new Hero pc hp=90 ac=2")
    gm.session.perform(AddCreatures(Squad(read_text(IMP).creatures[0].creature)))
    typed(gm, "init bog 20 hero 5", "start")
    if any(spot.label == "Read Moon Touch" for spot in gm.view.pane.block.spots()):
        gm.use("Read Moon Touch")
    gm.use(SWAP)
    writer = RuleWriter(gm, "rule").menu("Add what happens", "A lasting effect").write("Label", "Moonstruck")
    assert flaws(writer.window) == []
    writer.close_with("Keep this rule").dice(15).pick("Hero").use("Moon Touch")
    assert labels(gm.who("hero")) == ["Moonstruck"]
    assert "Yours to apply" not in gm.log
    gm.use("")  # the link to change it
    RuleWriter(gm, "rule").close_with("Remove the rule")
    assert yours_in_creature(gm.who("bog").creature) == [SWAP]


def test_an_effect_gets_a_rule(gm):
    gm.pick("Ann").window.menus.actions["condition"].trigger()
    gm.type("Thorny").click("Write a rule for this effect")
    RuleWriter(gm, "rule").click("Spines").close_with("Keep this rule").click("Apply")
    typed(gm.dice(18, 1, 1, 4), "attack ann by ogre")
    assert gm.who("ogre").lost == 4


def test_the_form_keeps_the_keyboard_when_it_changes_shape(gm, editor):
    editor.click("Write a rule").find("When").setFocus()
    gm.press("Down", "Down")
    assert QApplication.focusWidget().currentText() == "misses"
    assert gm.press("Tab") and QApplication.focusWidget().text() == "Add a condition"


def test_no_option_moves_when_one_is_changed(gm, editor):
    switches = editor.click("Options").window.switches

    def places():
        example(editor, "hit")
        return {
            key: one.mapTo(editor.window, one.rect().topLeft())
            for key, one in switches.controls.items()
            if one.isVisible()
        }

    before = places()
    for key, index in (("crit", 0), ("crit-range", 2), ("initiative", 1), ("surprise-ends", 1)):
        switches.controls[key].setCurrentIndex(index)
        assert places() == before


def test_a_rule_for_a_features_sentence_outlasts_a_new_level(open_window):
    gm = open_window("rules 5e-2014; new Brak pc hp=60 class=barbarian level=7; init brak 9; start")
    sentence = "When surprised, it still acts if it rages first."
    gm.use(sentence)
    RuleWriter(gm, "rule").choose("When", "starts its turn").menu("Add what happens", "Temporary hit points")
    RuleWriter(gm, "rule").close_with("Keep this rule")
    typed(gm, "set brak level=8", "next")
    assert gm.who("brak").temp == 5
    assert sentence not in yours_in_creature(gm.who("brak").creature)


def test_with_nobody_in_the_fight_the_editor_says_where_a_creatures_rule_is_written(open_window):
    gm = open_window()
    gm.window.menus.actions["own-rules"].trigger()
    editor = RuleWriter(gm, "rules").menu("Write a rule for one creature", "Nobody")
    assert "creature editor" in editor.window.own.error.text()


def test_a_refused_rule_names_the_way_out_and_leaves_the_example(editor):
    editor.click("Write a rule").choose("When", "hits").menu("Add what happens", "Extra damage")
    assert len(set(example(editor, "mean"))) == 2
    editor.menu("Add a condition", "The d20 shows")
    assert "Choose “Take damage”" in editor.window.own.form.error.text()
    assert len(set(example(editor, "mean"))) == 1


def test_more_damage_on_a_high_d20_is_damage_that_the_target_takes(gm, editor):
    editor.click("Write a rule").choose("When", "hits").menu("Add a condition", "The d20 shows")
    editor.menu("Add what happens", "Take damage").close_with("Use these rules")
    gm.dice(12, 1, 1, 4)  # the d20, the greatclub's 2d8, and the rule's d6
    typed(gm, "attack Ann by Ogre with Greatclub")
    assert gm.who("Ann").lost == 2 + 4 + 4

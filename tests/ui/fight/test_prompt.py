"""The one prompt: where digits go, its queue, and that nothing typed for it is lost unannounced."""

import msgspec
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from flatfoot.commands.parser import parse
from flatfoot.fight.effects.apply_effects import ApplyEffect
from flatfoot.rules.effect import Effect
from flatfoot.rules.features.rule import Rule

LATE = "new Fighter pc hp=40 ac=18; new Cleric pc hp=30; add ogre; absent Cleric; init Ogre 20 Fighter 10; start"
BREATH = (
    "new Fighter pc hp=90; new Cleric pc hp=90; new Rogue pc hp=90; add young red dragon;"
    "init young 20 Fighter 12 Cleric 11 Rogue 10; start"
)
WAYS = {
    "the tab": lambda gm: gm.click("Fight"),
    "its key": lambda gm: gm.press("F5"),
    "by way of Prep": lambda gm: gm.press("F6", "F5"),
    "Q, after a click on a row": lambda gm: gm.press("F5").pick("Ogre").press("Q"),
    "Tab": lambda gm: gm.press("F5", *["Tab"] * 3),
    "out of the command bar": lambda gm: gm.press("F5").click(gm.view.bar.entry).press("Esc"),
    "out of a panel": lambda gm: gm.press("F5").click("Add").press("Esc"),
    "the log": lambda gm: gm.press("F5").view.log.setFocus(),
    "back in Party": lambda gm: gm.press("F5", "F7"),
    "the party's table": lambda gm: gm.window.view.table.setFocus(),
}


@pytest.fixture
def breathing(open_window):
    """The Fighter's save is answered, and the Cleric's is waited for."""
    return open_window(BREATH).pick("Fighter", "Cleric", "Rogue").use("Fire Breath").type("18\n")


@pytest.mark.parametrize("way", WAYS)
def test_a_late_initiative_is_never_damage(open_window, way):
    gm = open_window(LATE).pick("Fighter").press("F7")
    table = gm.window.view.table
    gm.click_item(table, table.rows.index([who.name for (who,) in table.rows.rows].index("Cleric"), 0))
    WAYS[way](gm)
    gm.type("11\n")
    assert (gm.who("Cleric").initiative, gm.who("Cleric").away) == (11, "")
    assert [who.lost for who in gm.fight.combatants.values()] == [0, 0, 0]


def test_digits_are_damage_again_once_the_roll_is_in(breathing):
    gm = breathing.type("19\n20\n").pick("Cleric")
    lost = gm.who("Cleric").lost
    assert lost == gm.who("Fighter").lost == gm.who("Rogue").lost > 0
    assert gm.type("8\n").who("Cleric").lost == lost + 8
    assert gm.told == []


@pytest.mark.parametrize(
    "step",
    [
        lambda gm: gm.pick("Rogue").press("Space"),
        lambda gm: gm.pick("Rogue").type("-3\n"),
        lambda gm: gm.pick("Rogue").press("C").type("prone\n"),
        lambda gm: gm.pick("Rogue").use("Bite"),
    ],
)
def test_another_step_leaves_the_saves_waiting(breathing, step):
    step(gm := breathing)
    assert gm.view.prompt.text.text().startswith("Cleric: Dexterity save")
    assert gm.press("Q").type("1\n1\n").who("Fighter").lost > 0


@pytest.mark.parametrize("give_up", [lambda gm: gm.press("Ctrl+Z"), lambda gm: gm.click("Never mind")])
def test_giving_up_a_roll_says_what_had_been_answered(breathing, give_up):
    gm = give_up(breathing)
    assert all(words in gm.told[-1] for words in ("Fire Breath", "Cleric: Dexterity save", "18 for Fighter"))
    assert gm.window.toast.isVisible()
    assert gm.told[-1] in gm.log
    assert gm.who("Fighter").lost == 0


def test_the_prompt_shows_its_letters_only_while_they_work(breathing):
    failed = breathing.view.prompt.buttons["Failed"]
    assert breathing.pick("Rogue") and failed.key == ""
    assert breathing.press("Q") and failed.key == "N"


def test_a_refused_step_gives_nothing_up(breathing):
    gm = breathing.click(breathing.view.bar.entry).type("damage Nobody 3\n").press("Esc").type("19\n20\n")
    assert (gm.who("Fighter").lost > 0, gm.told) == (True, [])


def test_a_second_start_keeps_the_initiatives_so_far(open_window):
    gm = open_window("new Fighter pc; new Cleric pc; add ogre").press("Space").type("7\n")
    gm.click("Start fight").type("9\n")
    assert (gm["Fighter"]["initiative"], gm["Cleric"]["initiative"], gm.told) == (7, 9, [])


CASTERS = (
    "new Cleric pc hp=90; new Wizard pc hp=90; new Rogue pc hp=90; add young red dragon;"
    "init young 20 Cleric 11 Wizard 10 Rogue 9; start; concentrate Cleric Bless; concentrate Wizard Haste"
)


@pytest.fixture
def burned(open_window):
    """Three have saved against 32 fire damage, and two of them owe a DC 10 save to keep a spell."""
    gm = open_window(CASTERS).dice(*[2] * 16).pick("Cleric", "Wizard", "Rogue").use("Fire Breath")
    return gm.type("20\n20\n20\n")


def losses(gm):
    return [gm.who(name).lost for name in ("Cleric", "Wizard", "Rogue")]


def spells(gm):
    return [gm.who(name).concentration or None for name in ("Cleric", "Wizard")]


def test_the_saves_for_concentration_after_an_area_are_never_damage(burned):
    gm = burned.type("17\n9\n")
    assert (losses(gm), spells(gm)) == ([16, 16, 16], ["Bless", None])
    assert gm.grid.hasFocus()
    assert not gm.view.prompt.isVisible()


def test_the_queue_is_in_view_and_a_click_goes_to_one_of_it(burned):
    prompt = burned.view.prompt
    assert (prompt.count.text(), prompt.text.text()) == ("1 of 2", "Cleric: Constitution save, DC 10, to keep Bless")
    assert prompt.queue.entries == [(2, "Wizard: Constitution save, DC 10, to keep Haste")]
    QTest.mouseClick(prompt.queue, Qt.MouseButton.LeftButton, pos=prompt.queue.boxes[0].center())
    assert spells(burned.type("9").click("OK")) == ["Bless", None]


def test_saves_that_are_made_together_are_answered_in_any_order(breathing):
    gm = breathing.dice(*[2] * 16).press("Q", "Down").type("1\n20\n")
    assert [gm.who(name).lost * 2 // gm.who("Rogue").lost for name in ("Fighter", "Cleric", "Rogue")] == [1, 1, 2]


@pytest.mark.parametrize(
    "leave",
    [
        lambda gm: gm.press("Esc"),
        lambda gm: gm.click("Later"),
        lambda gm: gm.pick("Rogue"),
        lambda gm: gm.press("Up"),
        lambda gm: gm.press("Space"),
    ],
)
def test_left_for_later_it_shows_that_digits_are_damage_until_q(burned, leave):
    prompt = burned.view.prompt
    assert (prompt.lit, prompt.field.placeholderText()) == (True, "Total")
    gm = leave(burned)
    assert (prompt.lit, prompt.field.placeholderText(), gm.grid.hasFocus()) == (False, "Total  Q", True)
    assert gm.pick("Rogue").type("-4\n").who("Rogue").lost == 20
    assert spells(gm.press("Q").type("9\n10\n")) == [None, "Haste"]


def test_a_roll_left_with_esc_outlasts_other_steps(open_window):
    gm = open_window(BREATH).dice(*[2] * 16).pick("Cleric").use("Fire Breath").press("Esc")
    assert gm.type("-4\n").press("Space", "Q").type("1\n").who("Cleric").lost == 4 + 32


def test_an_undone_answer_takes_the_digits_again(burned):
    gm = burned.type("17\n1\n").press("Ctrl+Z").type("11\n")
    assert (losses(gm), spells(gm)) == ([16, 16, 16], ["Bless", "Haste"])


def test_a_key_of_the_grid_works_past_the_prompt(burned):
    assert burned.press("A").window.panel
    assert spells(burned.press("Esc").type("9\n")) == [None, "Haste"]


def test_a_step_from_elsewhere_takes_no_digits_and_wipes_none(open_window):
    gm = open_window(CASTERS)

    def from_elsewhere(line):
        gm.session.core.submit(parse(line, gm.fight, gm.session.library), author="Rogue")

    gm.pick("Cleric")
    from_elsewhere("damage Wizard 4")
    assert gm.grid.hasFocus()
    gm.type("-4\n1")
    from_elsewhere("damage Rogue 4")
    assert spells(gm.type("5\n")) == ["Bless", "Haste"]
    assert [question.who for question in gm.fight.questions] == [gm.who("Wizard").id]


def test_a_question_does_not_interrupt_the_command_bar(open_window):
    gm = open_window(CASTERS).press("/").type("damage Cleric 4\nnext\n")
    assert (gm.turn, spells(gm)) == ("Cleric", ["Bless", "Haste"])


def test_an_offer_with_no_roll_leaves_the_digits_to_the_grid(open_window):
    gm = open_window("new Rogue pc hp=90; new Bo pc; add vampire; init Rogue 20 Bo 15 Vampire 9; start").press("Space")
    assert "3 legendary actions left" in gm.view.prompt.text.text()
    assert gm.pick("Rogue").type("-2\n").who("Rogue").lost == 2
    assert not gm.press("Q", "X").fight.questions


def with_aura(gm, **reach):
    """The Ogre gets an aura of 8 fire damage, or none on a DC 12 save, and the turn passes from it and back."""
    save = {"do": "save", "ability": "dex", "dc": 12, "fail": [{"do": "damage", "dice": "8 fire"}]}
    rule = msgspec.convert({"when": "turn-start", "if": {"near": True}, "then": [save], **reach}, Rule)
    gm.session.perform(ApplyEffect(Effect("Heat", rules=(rule,)), (gm.who("Ogre").id,)))
    return gm.press("Space")


AURA = "new Cleric pc hp=40; new Wizard pc hp=40; new Rogue pc hp=40; add ogre; init Cleric 9 Ogre 8 Wizard 7 Rogue 6;"


@pytest.mark.parametrize(
    "tick", [lambda gm: gm.press("Q", "2", "3", "1", "1", "Y"), lambda gm: gm.click("Wizard", "Rogue", "Apply")]
)
def test_an_aura_catches_those_who_are_ticked(open_window, tick):
    gm = with_aura(open_window(AURA + "start"), each="enemy")
    assert [chip.text() for chip in gm.view.prompt.ticks.chips] == ["Cleric", "Wizard", "Rogue"]
    assert losses(tick(gm).type("11\n3\n")) == [0, 8, 8]


def test_a_save_against_an_aura_says_that_it_is_near(open_window):
    gm = with_aura(open_window(AURA + "start; next"), of="enemy")
    assert losses(gm.type("11\n")) == [0, 8, 0]


def test_q_comes_back_to_a_hit_die_in_the_party_tab(open_window):
    gm = open_window("new Rogue pc class=rogue level=3 hp=20 con=10; hp Rogue 5").press("F7")
    gm.window.view.offer_hit_dice()
    assert gm.press("H", "Esc", "Q").type("4\n")["Rogue"]["hp"] == 9


def test_the_die_that_an_effect_adds_is_asked_by_name(open_window):
    gm = open_window(
        "rules 5e-2014; new Vex pc hp=9; add ogre; init Ogre 9 Vex 5; start; effect bless Vex; damage Vex 9"
    )
    gm.press("Space").type("12\n")
    assert "Vex: roll 1d4 for Bless" in gm.view.prompt.text.text().replace("<b>", "").replace("</b>", "")

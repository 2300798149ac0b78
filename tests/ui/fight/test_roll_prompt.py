"""While a roll is waited for, digits answer it, and nothing that was typed for it is lost unannounced."""

import pytest

LATE = "new Fighter pc hp=40 ac=18; new Cleric pc hp=30; add ogre; absent Cleric; init Ogre 20 Fighter 10; start"
BREATH = (
    "new Fighter pc hp=90; new Cleric pc hp=90; new Rogue pc hp=90; add young red dragon;"
    "init young 20 Fighter 12 Cleric 11 Rogue 10; start"
)
WAYS = {
    "the tab": lambda gm: gm.click("Fight"),
    "its key": lambda gm: gm.press("F5"),
    "by way of Prep": lambda gm: gm.press("F6", "F5"),
    "a click on a row": lambda gm: gm.press("F5").pick("Ogre"),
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
    gm = breathing.pick("Rogue").type("19\n").pick("Cleric").type("20\n")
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
    assert gm.type("1\n1\n").who("Fighter").lost > 0


@pytest.mark.parametrize("key", ["Ctrl+Z", "Esc"])
def test_giving_up_a_roll_says_what_had_been_answered(breathing, key):
    gm = breathing.press(key)
    assert all(words in gm.told[-1] for words in ("Fire Breath", "Cleric: Dexterity save", "18 for Fighter"))
    assert gm.window.toast.isVisible()
    assert gm.told[-1] in gm.log
    assert gm.who("Fighter").lost == 0


def test_the_strip_shows_its_letters_only_while_they_work(breathing):
    failed = breathing.view.prompt.buttons["Failed"]
    assert breathing.pick("Rogue") and failed.key == ""
    assert breathing.type("1") and failed.key == "N"


def test_a_refused_step_gives_nothing_up(breathing):
    gm = breathing.click(breathing.view.bar.entry).type("damage Nobody 3\n").press("Esc").type("19\n20\n")
    assert (gm.who("Fighter").lost > 0, gm.told) == (True, [])


def test_a_second_start_keeps_the_initiatives_so_far(open_window):
    gm = open_window("new Fighter pc; new Cleric pc; add ogre").press("Space").type("7\n")
    gm.click("Start fight").type("9\n")
    assert (gm["Fighter"]["initiative"], gm["Cleric"]["initiative"], gm.told) == (7, 9, [])

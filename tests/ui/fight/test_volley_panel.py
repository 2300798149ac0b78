BX = (
    "rules bx; rules system ac; new Fighter pc hp=60 ac=4; new Cleric pc hp=60 ac=4;"
    "add 14 kobolds; init Fighter 1 k1 6; start"
)
SOAK = "rules evasion; new Fighter pc hp=60 dex=10 armor=plate; add 14 kobolds; start"


def act(gm, key):
    gm.window.menus.actions[key].trigger()


def shown(gm):
    return {key for key, action in gm.window.menus.actions.items() if action.isVisible()}


def test_one_kobold_stands_for_fourteen_and_the_table_counts_the_hits(open_window):
    gm = open_window(BX).pick("k3", "Cleric").press("L")
    panel, bonus = gm.window.panel, gm.who("k3").creature.attacks[0].attack.bonus
    assert panel.title.text() == "Volley of 14 attackers"
    assert panel.need.text() == f"Each hits on a {15 - bonus} or more."
    assert not panel.soak.isVisible()
    gm.type("3\t4,2,3\n")
    assert "faced a volley of 14: 3 hits" in gm.log
    assert gm.who("Cleric").lost == 9
    assert gm.steps == 7
    gm.press("Ctrl+Z")
    assert gm.who("Cleric").lost == 0


def test_on_their_turn_the_target_is_all_that_is_picked(open_window):
    gm = open_window(BX).dice(*[2] * 14).pick("Cleric").press("L", "Return")
    assert "Cleric faced a volley of 14: 0 hits" in gm.log


def test_faces_are_counted_against_the_attackers(open_window):
    gm = open_window(BX).pick("k1", "k2", "k3").press("L").pick("Cleric")
    gm.window.panel.setFocus()
    gm.type("19 2\n")
    assert gm.window.panel.error.text() == "The volley has 3 attackers, but 2 faces."
    gm.type(" 18\t1 2\n")
    assert gm.who("Cleric").lost == 3


def test_soak_dice_are_a_list_too(open_window):
    gm = open_window(SOAK).pick("k1").press("L").type("2\t4 4\t1 2\n")
    assert gm.who("Fighter").lost == (4 + 2 - 1) + (4 + 2 - 2)


def test_morale_fleeing_and_coming_back(open_window):
    gm = open_window(BX).dice(6, 6).pick("k1", "k2").press("Shift+M")
    assert [gm.who(name).away for name in ("k1", "k2", "k3")] == ["fled", "fled", ""]
    gm.pick("k1")
    act(gm, "come-back")
    act(gm, "surrender")
    assert gm.who("k1").away == "surrendered"


def test_each_game_shows_only_its_own_controls(open_window, tmp_path):
    fifth = {"death-save", "stabilize", "dying", "delay", "step-in", "ready"}
    assert shown(open_window(BX)) & {*fifth, "morale"} == {"morale"}
    assert shown(open_window("rules house", tmp_path / "Other.flatfoot")) & {*fifth, "morale"} == fifth

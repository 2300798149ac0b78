"""Three whole evenings. The `hands` that play them have only a mouse, or only keys."""

from contextlib import closing

from PySide6.QtTest import QTest

from flatfoot_ui.fight.grid.grid_model import HP, STATUS
from window_driver import Driver

OLD_SCHOOL = """rules bx
new Fighter pc class=fighter level=1 hp=8 dex=12 armor=plate shield attack="Sword +1 1d8+1"
new Cleric pc class=cleric level=1 hp=6 dex=10 armor=chain; new Thief pc class=thief level=1 hp=4 dex=16 armor=leather
new Magic-user pc level=1 hp=3 dex=11 armor=none; new Retainer ally retainer hp=4 armor=leather attack="Spear +0 1d6"
"""
AMBUSHED = """rules house
new Fighter pc class=fighter level=5 hp=44 str=16 dex=12 con=14 armor=plate shield attack=longsword
new Cleric pc class=cleric level=5 hp=38 dex=10 con=14 armor="scale mail" shield
new Rogue pc class=rogue level=5 hp=33 dex=18 armor="studded leather" attack=rapier
new Wizard pc class=wizard level=5 hp=27 dex=14 con=12 armor=none
"""
VETERANS = """rules scaling
new Fighter pc class=fighter level=12 str=20 dex=12 con=16 armor=plate shield attack=longsword
new Cleric pc class=cleric level=12 dex=10 con=14 armor="half plate" shield
new Rogue pc class=rogue level=12 dex=20 con=12 armor="studded leather" attack=rapier
new Wizard pc class=wizard level=12 dex=14 con=14 armor=none
"""
DRAGON, WOLF = "Adult Red Dragon", "Wolf, Normal"


def goblins_and_a_wolf(gm, hands):
    gm.dice(4, 4, 4, 4, 4, 5)  # hit points: 1d8-1 each, and 2d8
    hands.add(goblin=4, wolf=1)
    gm.dice(2)
    hands.next().roll(5)
    assert gm.view.heading.turn.text().startswith("The characters act")

    gm.dice(2)
    hands.attacker("Fighter").select("g1").use("Sword").roll(14).roll(8)
    assert "Fighter → Goblin 1" in gm.log
    assert gm.cell("g1", HP) == "Dead"
    gm.dice(3, 4)
    hands.answer("Roll 2d6")  # 7 holds at morale 7
    gm.dice(1)
    hands.attacker("Thief").select("g2").damage("3")
    assert gm.who("g2").lost == 3 - (1 + 1)
    gm.dice(15, 5, 1)
    hands.attacker("Retainer").select(WOLF).use("Spear").next()
    assert gm.cell(WOLF, HP) == "5 / 9"

    gm.dice(15, 4)
    hands.attacker(WOLF).select("Magic-user").use("Bite")
    assert (gm.cell("Magic-user", HP), gm.questions) == ("Dead", [("morale", "Retainer")])
    gm.dice(15, 6)
    hands.answer(6).attacker("g2").select("Fighter").use("Weapon").roll(2)
    assert (gm.who("Fighter").lost, gm.who("Fighter").marks) == (6 - (2 + 1), 1)
    gm.dice(4)
    hands.select("g3", "g4", "Cleric").volley(hits=1).roll(3)
    assert gm.who("Cleric").lost == 4 - 3

    gm.dice(1, 1, 1, 6, 6)
    hands.next().roll(6).attacker("Fighter").select("g2").damage("7")
    hands.attacker("Cleric").select(WOLF).damage("6").answer("Roll 2d6")
    assert (gm.fight.round, gm.cell("g3", HP), gm.cell("g4", HP)) == (2, "Fled", "Fled")
    finish(gm, hands, xp=4 * 10 + 75)
    hands.rest("Long rest")
    assert (gm.who("Fighter").marks, gm.cell("Magic-user", HP)) == (1, "Dead")
    assert gm.who("Fighter").lost == 3  # wounds heal by the day, and not overnight


def an_ambush(gm, hands):
    gm.dice(18, 3, 2, 1, 14)
    hands.add(bugbear=1, goblin=3, cult_fanatic=1)
    hands.initiatives(12, 10, 18, 8)
    hands.select("Fighter", "Cleric", "Wizard").surprise().select("Bugbear").condition("hidden")
    hands.show_players()
    board = gm.window.tool_windows["players"].board
    gm.window.activateWindow()  # the offscreen platform gives every new window the focus
    assert QTest.qWaitForWindowActive(gm.window)
    hands.next()
    assert gm.order[:6] == ["Bugbear", "Rogue", "Cult Fanatic", "Fighter", "Cleric", "Wizard"]
    assert gm.cell("Cleric", STATUS) == "Flat-footed: surprised"

    gm.dice(3, 20, 5, 4)  # with advantage; the crit is 16 + 2d8 + 2
    hands.select("Wizard").use("Morningstar")
    assert (gm.who("Wizard").state, gm.who("Bugbear").conditions) == ("dying", [])
    hands.next().select("Cult").use("Rapier").roll("Natural 20")
    assert "roll 1d8, add 12" in gm.view.prompt.text.text()
    hands.roll(17).next()
    gm.dice(7, 4, 4, 4)  # 10 reaches a flat-footed touch AC of 10, plate or no plate
    hands.select("Fighter").use("Inflict Wounds").next()
    assert (gm.who("Fighter").lost, gm.who("Fighter").marks, gm.turn) == (12, 0, "Goblin 1")
    hands.answer(7)
    assert gm.who("Wizard").failures == 1

    pass_to(gm, hands, "Fighter")
    hands.select("Bugbear").damage("15 9").damage("16 9")  # its AC is 16
    assert gm.who("Bugbear").lost == 9
    hands.next().select("Fighter", "Cleric", "Rogue").condition("bless").next().answer("Saved").next()
    gm.dice(18, 3)
    hands.select("Cleric").use("Scimitar").answer(14)
    assert (gm.who("Cleric").lost, gm.who("Cleric").concentration) == (5, "Bless")

    pass_to(gm, hands, "Cleric")
    hands.select("Wizard").heal(9).next()
    gm.qtbot.waitUntil(lambda: board.view.acting == "Wizard")
    assert [row.health for row in board.view.rows if row.name in ("Bugbear", "Wizard")] == ["Hurt", "9 / 27"]
    gm.dice(1, 1, 20, 20, 20)  # half is enough for a goblin
    hands.select_side("Enemies").area("fireball", dc=15).roll(28)
    assert gm.fight.round == 3
    finish(gm, hands, xp=200 + 3 * 50 + 450)
    hands.rest("Short rest")
    assert (gm.who("Wizard").lost, gm.who("Fighter").effects) == (27 - 9, ())


def a_dragon(gm, hands):
    gm.dice(18, 3, 2, 1)
    hands.add(adult_red_dragon=1, kobold=3)
    hands.initiatives(20, 12, 15, 10).next()
    hands.select(DRAGON).use("Longsword").roll(24).roll(15).next()
    assert gm.cell(DRAGON, HP) == f"{256 // 5 - 15 // 14} / 51"

    hands.select_side("Party").use("Frightful Presence").roll("Saved").roll(18).roll(19).roll("Saved")
    assert [gm.who(name).conditions for name in ("Rogue", "Cleric")] == [["frightened"], []]
    gm.dice(*[3] * 18)
    hands.select("Fighter", "Wizard").use("Fire Breath").roll("Saved").roll("Failed")
    assert (gm.who("Fighter").lost, gm.who("Wizard").lost) == (27 // 5, 54 // 5)
    hands.next().next().answer("Saved")
    assert not gm.who("Rogue").conditions
    gm.dice(15, 4, 4)  # 2d8 + 8, and its proficiency of 6, against an armor value of 7
    hands.select("Rogue").answer("Tail Attack")
    assert gm.who("Rogue").lost == 22 // 7
    gm.dice(1)
    hands.next().select(DRAGON).area("hold monster", dc=17).roll("Use it")
    assert gm.cell(DRAGON, STATUS) == "Legendary Resistance: 2 of 3 left"

    gm.dice(20)
    hands.next().add(ogre=1)
    assert (gm.order[1], gm.turn) == ("Ogre", "Kobold 1")  # its place has passed
    gm.dice(5)
    pass_to(gm, hands, DRAGON)
    assert (gm.fight.round, "Fire Breath" in gm.who(DRAGON).spent) == (2, False)
    gm.dice(1, 15, 3, 3, 1)
    hands.select("Fighter").use("Multiattack")
    assert gm.who("Fighter").lost == 5 + (6 + 8 + 6) // 13

    pass_to(gm, hands, "Wizard")
    gm.dice(1, 1, 1, 1)
    hands.select("Ogre", "k1", "k2", "k3").area("fireball", dc=17).roll(55)
    assert gm.cell("Ogre", HP) == "Dead"
    pass_to(gm, hands, "Fighter")
    hands.select(DRAGON).damage("70").damage("=1").damage("14")
    finish(gm, hands, xp=18_000 + 3 * 25 + 450)
    hands.rest("Long rest")
    assert [who.lost for who in gm.fight.combatants.values()] == [0] * 4


def pass_to(gm, hands, name):
    for _ in gm.order:
        hands.next()
        if gm.turn == name:
            return
    raise AssertionError(f"{name} never had a turn")


def finish(gm, hands, xp):
    assert gm.view.heading.turn.text().startswith("No enemy is left")
    assert (gm.told, list(gm.campaign.dice.queue), gm.session.waiting) == ([], [], None)
    hands.end()
    assert f"{xp:,} XP" in gm.log


EVENINGS = {
    "old school": (OLD_SCHOOL, goblins_and_a_wolf),
    "ambush": (AMBUSHED, an_ambush),
    "dragon": (VETERANS, a_dragon),
}


def play(evening, hands, qtbot, folder):
    """Without Qt's model tester, which would take most of the time."""
    party, run = EVENINGS[evening]
    with closing(Driver(qtbot, folder / "Evening.flatfoot", party, tested=False)) as gm:
        run(gm, hands(gm))
        assert (gm.fight.round, gm.window.panel) == (0, None)

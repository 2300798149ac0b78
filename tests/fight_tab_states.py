"""Every state of the Fight tab and its panels, in a crowded fight with long names."""

from flatfoot_ui.fight.grid.grid_model import DEFENSE, INIT

KNIGHT, DRAGON = "Knight of the Order of the Western March", "Adult Red Dragon"
CROWD = f"""
new "{KNIGHT}" pc class=paladin level=12 hp=124 str=20 dex=12 con=14 armor="half plate +2" shield dodge=1 deflection=1
set Knight attack="Greatsword of the Western March +9 2d6+5 slashing + 2d8 radiant" attacks=2 extra="Divine smite 3d8"
new Rogue pc class=rogue level=12 hp=80 dex=20 armor="studded leather" attack=rapier; new Wizard pc hp=50 ac=12
add adult red dragon; add mage; add 25 hobgoblins
init Knight 40 Adult 39 Rogue 38 Wizard 37 Mage 36 hobgoblin1 35 hobgoblin2 34 hobgoblin3 33 hobgoblin4 32
wear Knight 2; degrade Rogue; temp Knight 10; hp hobgoblin2 0; concentrate Knight "Shield of faith"
apply poisoned Knight Rogue hobgoblin1 for 3 rounds; apply frightened Rogue; apply prone Rogue; effect bless Rogue
"""


def run(gm, *lines):
    for line in lines:
        gm.press("/").view.bar.entry.setText(line)
        gm.press("Return")
        assert not gm.view.bar.entry.text(), gm.view.bar.preview.text()
    gm.grid.setFocus()
    return gm


def states(gm):
    """Plays on from the crowd, and yields the name of each state that it reaches."""
    yield "setting up"
    gm.click_item(gm.grid, gm.index("Wizard", INIT), double=True)
    yield "an initiative"
    gm.press("Esc", "A").type("12 red dragon")
    yield "adding"
    gm.press("Esc", "Space").pick(DRAGON)
    yield "started"
    gm.press("D").type("29 14")
    yield "typing damage"
    gm.press("Esc").click("Advantage").press("Ctrl+2").click("Digits to click")
    yield "an attack roll"
    gm.type("c")
    yield "a damage roll"
    gm.click("Digits to click").press("Return", "Return", "Space").pick(KNIGHT).type("-9\n")
    yield "concentration"
    gm.press("R")
    yield "a multiattack"
    gm.press("Esc", "Shift+P", "S").type("frightful")
    yield "an area"
    gm.press("Esc", "Ctrl+A", "S").type("hold mon").click(gm.window.panel.save.dc)
    yield "an area on everyone"
    gm.press("Esc").pick("Rogue", KNIGHT).press("C").type("paral")
    yield "a condition"
    gm.press("Esc", "C").type("bless").click("What it does")
    yield "an effect"
    gm.press("Esc").pick("hobgoblin1", KNIGHT).press("L")
    yield "a volley"
    run(gm.press("Esc"), "hp Wizard 0", "next", "next").pick("Rogue").press("Q")
    yield "a death save"
    gm.press("Down")
    yield "legendary actions"
    gm.press("Esc").click_item(gm.grid, gm.index("Rogue", DEFENSE), double=True)
    yield "an override"
    gm.press("Esc").pick(DRAGON).window.menus.actions["regain"].trigger()
    yield "regaining"
    gm.press("Esc", "Shift+E", "Shift+K")
    yield "won"
    gm.press("Ctrl+E")
    yield "the summary"

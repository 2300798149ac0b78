import pytest
from msgspec.structs import replace

from flatfoot.bestiary import catalog, describe
from flatfoot.bestiary.building import Passage
from flatfoot.exchange.editing import edit_entries, edit_header
from flatfoot.fight.command import StoreRecords
from flatfoot.fight.state import Squad
from flatfoot.library.encounter import Encounter
from flatfoot.library.shelves import CREATURES, ENCOUNTERS
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.ruleset import RuleSet
from flatfoot_ui.creatures.creature_editor import show_creature_editor


def bundled(name, source="srd51"):
    return catalog.load(catalog.find(name, source))


def own(gm):
    return gm.session.library.all(CREATURES)


def active(gm):
    editor = gm.window.tool_windows["editor"]
    gm.watch(editor.entries.rows)
    gm.qtbot.waitUntil(editor.isActiveWindow)
    return editor


def edit(gm, creature, copy=False):
    show_creature_editor(gm.window, creature, copy=copy)
    return active(gm)


def fill(gm, widget, text):
    widget.setFocus()
    return gm.press("Ctrl+A", "Backspace").type(text)


def open_entry(gm, editor, name):
    rows = editor.entries.rows
    gm.click_item(editor.entries.list, rows.findItems(name)[0].index())


def rewritten(creature, name, heading=None, swap=("", "")):
    at, old = next((n, a) for n, a in enumerate(edit_entries.in_order(creature)) if a.name == name)
    typed = Passage(heading or describe.entry_heading(old), describe.entry_text(old).replace(*swap), old.kind)
    return edit_entries.with_entry_rewritten(creature, at, typed, RuleSet())


def test_a_new_creature_is_previewed_as_typed_and_closing_loses_nothing(gm):
    editor = edit(gm, None)
    assert not own(gm)
    gm.type("Reed Cat\t\t9\t13\t1/4").click("Add an action").type("Claw\n+4, 1d6+2 slashing, then it <b>purrs")
    assert "+4 to hit, 1d6+2 slashing" in editor.entries.reading.text()
    gm.qtbot.waitUntil(lambda: "<b>purrs" in editor.block.toPlainText())
    gm.press("Escape")
    (cat,) = own(gm).values()
    assert (cat.name, cat.hp, cat.ac, cat.cr, cat.xp, cat.source) == ("Reed Cat", 9, 13, 0.25, 50, "")
    assert (cat.actions[0].attack.bonus, cat.actions[0].text) == (4, "+4, 1d6+2 slashing, then it <b>purrs")


@pytest.mark.parametrize(("name", "source"), [("mage", "srd51"), ("adult gold dragon", "srd52"), ("ghoul", "bfrpg")])
def test_a_copy_that_is_only_looked_through_is_the_same(gm, name, source):
    creature = bundled(name, source)
    editor = edit(gm, creature, copy=True)
    editor.entries.list.setFocus()
    gm.press(*["Down"] * 3, *["Tab"] * 45, "Escape")
    assert list(own(gm).values()) == [replace(creature, name=f"{creature.name} (copy)", source="")]


def test_renaming_never_overwrites_and_undo_is_followed(gm):
    eel, newt = Creature("Eel", hp=4), Creature("Newt", hp=1)
    ford = Encounter("Ford", squads=(Squad(newt, 2),))
    gm.session.perform(
        StoreRecords("", {("creature", "eel"): eel, ("creature", "newt"): newt, ("encounter", "1"): ford})
    )
    editor = edit(gm, newt)
    gm.type("EEL\t")
    assert "already have" in editor.error.text()
    assert own(gm) == {"eel": eel, "newt": newt}
    fill(gm, editor.form.inputs["name"], "Eft\t")
    assert set(own(gm)) == {"eel", "eft"}
    assert gm.session.library.all(ENCOUNTERS)["1"].squads[0].creature.name == "Eft"
    editor.entries.list.setFocus()
    gm.press("Ctrl+Z")
    assert editor.form.inputs["name"].text() == "Newt"


def test_printed_lines_give_facts_and_keep_what_is_not_understood(gm):
    editor = edit(gm, bundled("goblin"), copy=True)
    fill(gm, editor.lines.inputs["Resistances"], "fire; sad songs\t")
    assert "sad songs" in editor.error.text()
    fill(gm, editor.lines.another, "Habitat: swamp\t").type("Damp.")
    fill(gm, editor.form.inputs["hp"], "lots\t")
    assert "“lots”" in editor.error.text()
    goblin = own(gm)["goblin (copy)"]
    assert ([r.type for r in goblin.resist], goblin.hp, goblin.lore) == (["fire"], 7, "Damp.")
    assert (goblin.lines["Resistances"], goblin.lines["Habitat"]) == ("fire; sad songs", "swamp")


def test_entries_are_moved_changed_removed_and_spells_added(gm):
    editor = edit(gm, bundled("goblin"), copy=True)
    open_entry(gm, editor, "Shortbow")
    gm.click("Move the entry up")
    assert [a.name for a in editor.creature.actions] == ["Nimble Escape", "Shortbow", "Scimitar"]
    fill(gm, editor.entries.name, "Sling")
    open_entry(gm, editor, "Scimitar")
    editor.entries.kind.setFocus()
    gm.press("Up")
    assert [(a.name, a.kind) for a in editor.creature.actions][1:] == [("Scimitar", "trait"), ("Sling", "action")]
    gm.click("Remove the entry")
    fill(gm, editor.entries.numbers["dc"], "14")
    editor.entries.spell.setText("firebal")
    assert "Did you mean “Fireball”" in gm.click("Add spell").window.tool_windows["editor"].error.text()
    editor.entries.spell.setText("fireball")
    gm.click("Add spell")
    *rest, spell = own(gm)["goblin (copy)"].actions
    assert ([a.name for a in rest], spell.save.dc, spell.save.damage) == (["Nimble Escape", "Sling"], 14, "8d6 fire")


def test_one_combatant_is_edited_and_kept(open_window):
    gm = open_window("add 2 goblins").pick("Goblin 2")
    gm.window.menus.actions["edit-block"].trigger()
    fill(gm, active(gm).form.inputs["hp"], "20").press("Escape")
    assert (gm.who("Goblin 1").creature.hp, gm.who("Goblin 2").creature.hp, own(gm)) == (7, 20, {})
    for _ in range(2):
        gm.window.menus.actions["keep-block"].trigger()
    assert [(key, c.hp, c.source) for key, c in own(gm).items()] == [("goblin", 20, "")]


def test_the_editor_closes_when_its_creature_is_undone(gm):
    edit(gm, bundled("goblin"), copy=True)
    assert list(own(gm.type("Sapper\t"))) == ["sapper"]
    gm.click(gm.window.bar.undo, gm.window.bar.undo)
    assert (own(gm), gm.window.tool_windows) == ({}, {})


def test_routines_and_listed_spells_follow_their_entries():
    assert rewritten(bundled("owlbear"), "Beak", "Maw").action("Multiattack").routine.count("Beak") == 0
    mage = rewritten(bundled("mage"), "Spellcasting", swap=("fireball", "lightning bolt"))
    assert (mage.action("Fireball"), mage.action("Lightning Bolt").save.dc) == (None, 14)


def test_a_bx_attack_keeps_its_rider_when_its_dice_change():
    old = bundled("ghoul", "bfrpg")
    new = rewritten(old, "Bite", swap=("1d4", "2d6")).action("Bite")
    assert new.attack == replace(old.action("Bite").attack, damage="2d6")
    assert new.text == old.action("Bite").text.replace("1d4", "2d6")


def test_a_bx_attacks_line_makes_the_actions():
    cat = edit_header.with_line(Creature("Cat", hd=3, proficiency=2), "Attacks", "2 × claw (1d4)", [])
    assert (cat.action("Multiattack").routine, cat.action("Claw").attack.bonus) == (("Claw", "Claw"), 2)

from flatfoot.bestiary import catalog, describe
from flatfoot.rules.creatures.action import Action, AttackStats
from flatfoot.rules.creatures.creature import Creature, Resistance


def test_a_bundled_creature_keeps_its_printed_lines():
    goblin = catalog.load(catalog.find("goblin", "srd51"))
    header = dict(describe.header(goblin))
    assert describe.subtitle(goblin) == "Small humanoid (goblinoid), neutral evil"
    assert (header["Armor Class"], header["Challenge"]) == ("15 (leather armor, shield)", "1/4 (50 XP)")
    assert [title for title, _ in describe.sections(goblin)] == ["Traits", "Actions"]


def test_what_was_never_given_is_not_shown():
    assert (describe.subtitle(Creature("Imp")), describe.header(Creature("Imp"))) == ("", [])


def test_a_rating_is_a_fraction_only_where_that_is_exact():
    assert [describe.rating_text(n) for n in (0, 0.125, 1 / 3, 0.3, 2.5)] == ["0", "1/8", "1/3", "0.3", "2.5"]


def test_typed_facts_are_worded():
    imp = Creature("Imp", ac=14, armor="leather", armor_magic=1, resist=(Resistance("slashing", ("magic",)),))
    assert describe.header(imp) == [
        ("Armor Class", "14 (leather +1)"),
        ("Resistances", "slashing from attacks that aren’t magical"),
    ]
    bow = Action("Bow", attack=AttackStats(5, "1d8+3 piercing", ("ranged",)))
    assert describe.entry_text(bow) == "Ranged Weapon Attack: +5 to hit. Hit: 1d8+3 piercing damage."

"""An action's sentences become rules wherever a stat block comes from, and only when they are wholly read."""

import random

import pytest
from msgspec.structs import replace

from flatfoot.bestiary import catalog
from flatfoot.bestiary.building import Passage
from flatfoot.bestiary.entries.rule_wordings import with_rules
from flatfoot.bestiary.parse5e.builder_5e import Printed, build
from flatfoot.bestiary.parse_bx.builder_bx import printed_attacks
from flatfoot.bestiary.played import rider_clauses
from flatfoot.bestiary.played.compile_riders import with_compiled_actions
from flatfoot.bestiary.played.sentence_states import split_sentences, yours_in_entry
from flatfoot.bestiary.upgrading import upgraded
from flatfoot.exchange.editing.edit_entries import in_order, with_entry_rewritten
from flatfoot.fight.roster.add_combatants import AddCreatures
from flatfoot.library.encounter import Squad
from flatfoot.rules.creatures.action import Action
from flatfoot.rules.features.rule import GiveEffect, outcomes_of
from flatfoot.rules.held_rules import forbidden_by
from flatfoot.rules.ruleset import RuleSet
from flatfoot.views.player_view import player_view
from playing import Table

HIT = "Melee Weapon Attack: +5 to hit, reach 5 ft., one target. Hit: 5 (1d6 + 2) slashing damage"
SAVE = "Each creature in that area must make a DC 13 Constitution saving throw."


def pasted(text):
    return build(Printed(name="Bog Snapper", hp="20", passages=[Passage("Snap", text, "action")]), None).creature


def effects(creature, name="Snap"):
    return outcomes_of(creature.action(name).rules, GiveEffect)


def test_every_clause_compiles():
    file = rider_clauses.rider_file()
    assert all(rider_clauses._compiled(pattern) for pattern in (*file.openings, *file.clauses))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"{HIT}, and the target is grappled (escape DC 12) if it is a Large or smaller creature.", [("grappled",)]),
        (f"{HIT}, and if the target is a Medium or smaller creature, it is knocked prone.", [("prone",)]),
        (
            f"{SAVE} On a failure, a creature takes 7 (2d6) cold damage and is blinded until the end of the bog "
            "snapper's next turn. On a success, a creature takes half the damage and isn't blinded.",
            [("blinded",)],
        ),
    ],
)
def test_other_books_wordings_are_played(text, expected):
    creature = pasted(text)
    assert yours_in_entry(creature.actions[0], creature) == []
    assert [effect.conditions for effect in effects(creature)] == expected


def test_what_follows_an_unread_case_is_not_taken_for_every_hit():
    creature = pasted(
        f"{HIT}. If the attack misses by 5, the snapper sulks instead. The target is stunned for 1 minute."
    )
    assert not effects(creature)
    assert len(yours_in_entry(creature.actions[0], creature)) == 2


def test_an_edit_changes_the_rules():
    toad = catalog.load(catalog.find("giant toad", "srd51"))
    at = [action.name for action in in_order(toad)].index("Bite")
    typed = Passage("Bite", toad.action("Bite").text.replace("DC 13", "DC 17"), "action")
    assert effects(with_entry_rewritten(toad, at, typed, RuleSet()), "Bite")[0].escape == 17


def test_a_creature_from_an_old_campaign_gains_its_rules():
    worm = catalog.load(catalog.find("purple worm", "srd52"))
    bare = (replace(a, rules=(), needs=(), routines=(), played=(), scenery=()) for a in worm.actions)
    assert upgraded(replace(worm, actions=tuple(bare))).actions == worm.actions


def test_shuffled_sentences_compile_to_the_same_rules_twice():
    dice = random.Random(14)
    creatures = [catalog.load(entry) for entry in catalog.entries() if entry.source != "bfrpg"]
    riders = [action.text for creature in creatures for action in creature.actions if action.played]
    for _ in range(300):
        parts = split_sentences(dice.choice(riders)) + dice.sample(split_sentences(" ".join(dice.sample(riders, 3))), 2)
        parts.insert(dice.randrange(len(parts)), parts.pop())
        creature = pasted(" ".join(parts))
        assert with_compiled_actions(creature) == creature, parts


@pytest.mark.parametrize(
    "script",
    [
        "add werewolf; attack Ann by Werewolf with Bite hit; answer Ann fail",
        'add adult red dragon; dice 20; use "Frightful Presence" by Adult on Ann',
    ],
)
def test_curses_and_immunities_are_kept_from_the_players(script):
    table = Table(f"rules 5e-2014; new Ann pc hp=90; {script}")
    assert table["Ann"]["effects"]
    assert [row.tags for row in player_view(table.fight).rows if row.name == "Ann"] == [()]


def test_a_manticore_has_its_24_spikes():
    table = Table("rules 5e-2014; add Manticore")
    assert table.who("Manticore").creature.action("Tail Spike").uses == 24


def test_the_cloakers_moan_and_phantasms_are_two_entries():
    cloaker = Table("rules 5e-2014; add Cloaker").who("Cloaker").creature
    assert cloaker.action("Moan").text.endswith("24 hours.")
    assert cloaker.action("Phantasms").per_rest


@pytest.mark.parametrize(
    ("short", "full"),
    [
        ("Its hp maximum is reduced by an amount equal to the damage taken.", "hp maximum:hit point maximum"),
        (
            "The target must succeed on a DC 13 Constitution saving throw or be poisoned for 1 minute. A poisoned "
            "creature repeats the saving throw at the end of each of its turns, "
            "ending the effect on itself on a success.",
            "repeats:can repeat",
        ),
    ],
)
def test_another_books_wording_plays_as_the_srds_does(short, full):
    one, other = (pasted(f"{HIT}. {text}") for text in (short, short.replace(*full.split(":"))))
    assert not yours_in_entry(one.actions[0], one)
    assert one.actions[0].rules == other.actions[0].rules != ()


def trait(text):
    return with_rules(Action("Knack", "trait", text)).rules


def test_a_trait_may_shorten_hit_points():
    text = "The newt regains 1 hit point at the start of its turn if it has at least 1 hit point."
    assert trait(text.replace("hit point", "hp")) == trait(text) != ()


def with_trait(text, script):
    table = Table("rules 5e-2014; add Ogre")
    ogre = table.who("Ogre")
    actions = (*ogre.creature.actions, with_rules(Action("Knack", "trait", text)))
    table.campaign.perform(AddCreatures(Squad(replace(ogre.creature, name="Eel", actions=actions))))
    table.play(script)
    return table


def test_a_slippery_creature_escapes_with_advantage():
    text = "The eel has advantage on ability checks and saving throws made to escape a grapple."
    table = with_trait(text, "add Crocodile; attack Eel by Croc hit for 1; dice 1 20; escape Eel")
    assert table["Eel"]["conditions"] == []


def test_a_hardy_creature_saves_against_poison_with_advantage():
    text = "The eel has advantage on saving throws against poison."
    table = with_trait(text, "add Ettercap; attack Eel by Ettercap with Bite hit for 1; dice 1 20; answer Eel")
    assert table["Eel"]["conditions"] == []


@pytest.mark.parametrize(("kin", "questions"), [("ogre", 0), ("eel", 1)])
def test_a_stench_spares_the_kin_that_it_names(kin, questions):
    text = (
        f"Any creature other than an {kin} that starts its turn within 5 feet of the eel must succeed on a DC 12 "
        "Constitution saving throw or be poisoned until the start of its next turn. On a successful saving throw, "
        "the creature is immune to the eel's stench for 24 hours."
    )
    assert len(with_trait(text, "init Ogre 20 Eel 1; near Ogre Eel; start").fight.questions) == questions


def bundled(name, source):
    return catalog.load(next(entry for entry in catalog.entries(source) if entry.name == name))


def with_entry(creature, name, **fields):
    return replace(creature, actions=tuple(replace(a, **fields) if a.name == name else a for a in creature.actions))


def test_what_format_1_misread_is_read_again_and_edits_stay():
    golem, naga = replace(bundled("Clay Golem", "srd51"), hp=7), replace(bundled("Guardian Naga", "srd52"), hp=7)
    assert upgraded(with_entry(golem, "Haste", routine=("Slam",), rules=(), played=())) == golem
    unraised = replace(naga.action("Flame Strike").save, damage="5d6 fire + 5d6 radiant")
    assert upgraded(with_entry(naga, "Flame Strike", save=unraised)) == naga


def test_a_stored_old_school_monster_gains_its_rules_and_keeps_its_notes():
    ghoul = bundled("Ghoul", "bfrpg")
    printed = printed_attacks(ghoul, ghoul.lines["Hit Dice"]).creature.actions
    stored = replace(ghoul, hp=3, lore=f"{ghoul.lore} It wears the mayor's ring.", actions=printed, read_lore=None)
    assert upgraded(stored) == replace(ghoul, hp=3, lore=stored.lore)


def test_a_stalkers_vortex_stops_a_spoken_spell():
    table = Table("rules 5e-2024; add Invisible Stalker; add Mage; dice 1 1; use Vortex by Invisible on Mage")
    assert forbidden_by(table.who("Mage"), "speech", table.fight.rules)

import pytest

from flatfoot.bestiary.building import Passage
from flatfoot.bestiary.entries.action_text import read_action
from flatfoot.bestiary.entries.attack_text import read_extra_damage
from flatfoot.bestiary.parse5e.block_actions import read_passages
from flatfoot.rules.creatures.action import Rider, Save
from flatfoot.rules.features.common_rules import Regeneration, regeneration_in

OPENING = "Melee Weapon Attack: +5 to hit, reach 5 ft., one target. Hit: "


def hit(text):
    return read_action("Blade", OPENING + text).attack


@pytest.mark.parametrize(
    ("text", "damage"),
    [
        ("7 (1d8 + 3) slashing damage.", "1d8+3 slashing"),
        ("1 (1d4 − 1) piercing damage.", "1d4-1 piercing"),
        ("1 piercing damage.", "1 piercing"),
        ("5 (Id6 + 2) slashing damage.", "1d6+2 slashing"),
        ("7 (2d6) Slashing damage plus 3 (1d6) Fire damage.", "2d6 slashing + 1d6 fire"),
        ("4 (1d8) slashing damage, or 5 (1d10) slashing damage if used with two hands.", "1d8 slashing"),
        (
            "4 (1d8) slashing damage, or 5 (1d10) slashing damage if used with two hands, plus 3 (1d6) cold damage.",
            "1d8 slashing + 1d6 cold",
        ),
        ("3 (1d6) piercing damage, plus 2 (1d4) piercing damage if the roll had Advantage.", "1d6 piercing"),
        ("The target must make a DC 12 Constitution saving throw, taking 7 (2d6) poison damage on a failed save.", ""),
        ("1d8+2", "1d8+2"),
    ],
)
def test_an_ordinary_hit(text, damage):
    assert (hit(text).bonus, hit(text).damage) == (5, damage)


@pytest.mark.parametrize(
    ("text", "bonus", "forms"),
    [
        ("Ranged Weapon Attack: +4 to hit, range 80/320 ft. Hit: 5 (1d6 + 2) piercing damage.", 4, ("ranged",)),
        ("Melee or Ranged Attack Roll: +4, reach 5 ft. or range 20/60 ft. Hit: 5 (1d6 + 2) Piercing damage.", 4, ()),
        ("Ranged Spell Attack: −1 to hit. Hit: 5 (1d6 + 2) piercing damage.", -1, ("ranged", "spell")),
        ("Melee Attack Roll: +7 , reach 5 ft. 5 (1d6 + 2) Piercing damage.", 7, ()),
        ("+4 (1d6+2) piercing", 4, ()),
    ],
)
def test_the_wordings_of_an_attack(text, bonus, forms):
    attack = read_action("Dart", text).attack
    assert (attack.bonus, attack.forms, attack.damage) == (bonus, forms, "1d6+2 piercing")


def test_a_save_on_a_hit_is_a_rider():
    (rider,) = hit(
        "3 (1d6) piercing damage, and the target must succeed on a DC 11 Constitution saving throw or be poisoned for "
        "1 minute. The target can repeat the saving throw at the end of each of its turns."
    ).riders
    assert rider.save == Save("con", 11, conditions=("poisoned",), repeats=True)


def test_conditions_with_no_save_are_a_rider():
    (rider,) = hit("3 (1d6) slashing damage, and it is grappled (escape DC 13). Until then, it is restrained.").riders
    assert rider == Rider("Grappled and restrained (escape DC 13)", conditions=("grappled", "restrained"))


def test_dice_that_only_a_crit_adds():
    (rider,) = hit("3 (1d6) slashing damage. On a critical hit, it deals an extra 7 (2d6) necrotic damage.").riders
    assert (rider.damage, rider.crit_only) == ("2d6 necrotic", True)


@pytest.mark.parametrize(
    "text",
    [
        "Each creature in a 15-foot cone must make a DC 13 Dexterity saving throw. On a failed save, it takes 14 (4d6) "
        "cold damage and is knocked prone. On a success, it takes half as much damage and isn’t stunned.",
        "Dexterity Saving Throw: DC 13, each creature in a 15-foot Cone. Failure: 14 (4d6) Cold damage. If the target "
        "is Large or smaller, it has the Prone condition. Success: Half damage only.",
    ],
)
def test_a_breath_in_both_wordings(text):
    action = read_action("Gale (Recharge 5–6).", text)
    assert (action.name, action.note, action.recharge) == ("Gale", "Recharge 5–6", 5)
    assert action.save == Save("dex", 13, "4d6 cold", half=True, conditions=("prone",), area=True)


@pytest.mark.parametrize(
    ("note", "limits"),
    [
        ("3/Day, or 4/Day in Lair", (3, False, 1)),
        ("Recharges after a Short or Long Rest", (1, True, 1)),
        ("Recharges after a Long Rest", (1, False, 1)),
        ("Costs 2 Actions", (0, False, 2)),
    ],
)
def test_limits(note, limits):
    action = read_action(f"Howl ({note})", "It howls.")
    assert (action.uses, action.per_rest, action.cost) == limits


def test_regeneration():
    text = "It regains 5 hit points at the start of its turn. If it takes cold or fire damage, this trait fails."
    action = read_action("Regeneration", text, "trait")
    assert (regeneration_in(action.rules), action.reminder) == (Regeneration(5, ("cold", "fire")), None)


@pytest.mark.parametrize(
    ("text", "edge"),
    [
        ("At the end of each of the imp’s turns, each creature near it burns.", "end"),
        ("Whenever the golem starts its turn in the dark, roll a d6.", "start"),
        ("A creature that starts its turn near the imp sneezes.", None),
    ],
)
def test_reminders_are_for_its_own_turn(text, edge):
    assert read_action("Aura", text, "trait").reminder == edge


def test_a_trait_may_add_to_a_hit():
    text = "Once per turn, the scout deals an extra 7 (2d6) damage when it hits a target with a weapon attack."
    assert read_extra_damage("Ambush", text) == Rider("Ambush", "2d6")


def attack_damage(*passages):
    unread = []
    attacks = [Passage(name, OPENING + "3 (1d6) slashing damage.") for name in ("Bite", "Claw", "Tail Spike")]
    return {action.name: action for action in read_passages([*passages, *attacks], unread)}, unread


@pytest.mark.parametrize(
    ("text", "routine"),
    [
        ("It makes three attacks: one with its bite and two with its claws.", "Bite,Claw,Claw"),
        (
            "It makes two Claw attacks and one Tail Spike attack, or it makes three Bite attacks.",
            "Claw,Claw,Tail Spike",
        ),
        ("It makes two attacks, using Claw or Bite in any combination.", "Claw,Claw"),
        ("It makes two claw attacks. It can replace one with a bite attack.", "Claw,Claw"),
        ("It makes two melee attacks.", "Bite,Bite"),
        ("It makes two attacks, only one of which can be a bite.", "Claw,Claw"),
        ("It makes one Bite attack and uses Tail Spike twice.", "Bite,Tail Spike,Tail Spike"),
    ],
)
def test_multiattack(text, routine):
    assert attack_damage(Passage("Multiattack", text))[0]["Multiattack"].routine == tuple(routine.split(","))


def test_a_multiattack_that_is_not_understood_is_reported():
    actions, unread = attack_damage(Passage("Multiattack", "It flails about."))
    assert actions["Multiattack"].text == "It flails about."
    assert "Multiattack" in unread[0]


def test_only_a_reactions_response_is_its_own():
    text = "Trigger: A creature makes an attack roll against it. Response: It hides."
    assert not attack_damage(Passage("Duck", text, "reaction"))[0]["Duck"].rolls


def test_traits_mark_attacks():
    magic = Passage("Magic Weapons", "Its weapon attacks are magical.", "trait")
    ghostly = Passage("Incorporeal Movement", "It moves through walls.", "trait")
    assert attack_damage(magic, ghostly)[0]["Bite"].attack.forms == ("magic", "touch")


def test_dice_past_the_limits_stay_as_text():
    actions, unread = attack_damage(Passage("Doom", OPENING + "9 (5000d6) fire damage."))
    assert not actions["Doom"].rolls
    assert "5000d6" in actions["Doom"].text
    assert "Doom" in unread[0]

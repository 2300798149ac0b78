import subprocess
import sys
from collections import Counter
from math import sqrt

import icepool
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from flatfoot.fight.combat.attack_commands import MakeAttack, UseAction
from flatfoot.fight.damage.apply_damage import settle_pending_damage
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.rolls import FAIL, PASS, ProgramDice, Roll
from flatfoot.fight.run_command import run_command
from flatfoot.forecast.odds.damage_odds import odds, save_odds
from flatfoot.forecast.odds.dice_sums import totals
from flatfoot.forecast.odds.hit_chance import chance
from flatfoot.rules.attack import Attack
from flatfoot.rules.creatures.action import Action, Save
from flatfoot.rules.dice import Dice, Group
from flatfoot.rules.refusal import Refusal
from playing import Table

DUEL = "new Hero pc hp=9; new Ogre hp=20 ac=15"
HERO, OGRE = Table(DUEL).fight.combatants  # the ids of the first two who are typed in
OPTIONS = {
    "ac": ["light-cap 2", "size off"],
    "scaling": ["damage-advantage on", "attrition extra-die", "attrition combined", "add-proficiency on"],
    "soak": [
        *("bulky on", "competency on", "weapon-vs-armor on", "firearms one-step", "firearms ignore", "shield-soak on"),
        *("ladder odnd", "ladder small", "ladder minus-one", "coverage on", "hit-die-damage on"),
    ],
    "save": ["bulky on", "save-heavy 5"],
    "bypass": ["dr-heavy 6", "bulky on"],
    "penetration": ["factor-heavy 3"],
}
CRITS = ("max+roll", "double-dice", "double-total", "max", "none")


def attack(damage="2d6+3", bonus=5, flags=(), **more):
    return MakeAttack(HERO, OGRE, Attack(bonus=bonus, given=damage, flags=frozenset(flags)), **more)


def by_icepool(group):
    pool = icepool.d(group.sides).pool(group.count)
    return group.sign * (pool.highest(group.kept) if group.keep >= 0 else pool.lowest(group.kept)).sum()


def chances(die):
    return {outcome: float(die.probability(outcome)) for outcome in die.outcomes()}


groups = st.builds(
    lambda count, sides, keep, sign: Group(count, sides, max(-count, min(count, keep)), sign),
    *(st.integers(1, 5), st.integers(1, 12), st.integers(-3, 3), st.sampled_from([1, -1])),
)


@settings(max_examples=50, deadline=None, derandomize=True)
@given(st.lists(groups, min_size=1, max_size=3))
def test_sums_agree_with_icepool(some):
    assert totals(Dice(tuple(some), 2)) == pytest.approx(chances(sum(map(by_icepool, some)) + 2))


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.integers(-3, 25), st.sampled_from(["", "adv", "dis"]), st.sampled_from(CRITS), st.sampled_from([*OPTIONS]))
def test_each_system_agrees_with_icepool(bonus, advantage, crit, system):
    """2d6+3 slashing and 1d4 fire, by a proficiency of +2, against plate and resistance to fire."""
    script = f"rules system {system}; rules crit {crit}; new Hero pc hp=9; new Knight hp=100 armor=plate resist=fire"
    defense = {"ac": 18, "scaling": 12, "bypass": 12, "penetration": 12}.get(system, 10)

    def rolled(dice, most, modifier, critical):
        formulas = {
            "max+roll": dice + most + modifier,
            "double-dice": dice + dice + modifier,
            "double-total": (dice + modifier) * 2,
            "max": icepool.Die([most + modifier]),
        }
        return formulas[crit] if critical else dice + modifier

    def lost(face):
        over, critical = face + bonus - defense, face == 20 and crit != "none"
        if face != 20 and (face == 1 or over < 0):
            return 0
        blade = rolled(2 @ icepool.d6, 12, 5 if system == "scaling" else 3, critical)
        fire = rolled(icepool.d4, 4, 0, critical) // 2
        through = {
            "soak": (blade - icepool.d8).clip(0),
            "save": blade * (icepool.d20 < 10),
            "bypass": blade - (3 if over < 10 else 1 if over < 20 else 0),
            "penetration": int(blade.mean()) if critical else (blade - 3 > 5) * 10,
        }
        return (through.get(system, blade) + fire) // (13 if system == "scaling" else 1)

    d20 = {"": icepool.d20, "adv": icepool.d20.highest(2), "dis": icepool.d20.lowest(2)}[advantage]
    table = Table(script)
    by, target = sorted(table.fight.combatants)
    found = odds(table.fight, replace(attack("2d6+3 slashing + 1d4 fire", bonus, [advantage]), by=by, target=target))
    assert found.spread == pytest.approx(chances(d20.map(lost)))


@pytest.mark.parametrize("system", OPTIONS)
@settings(max_examples=5, deadline=None, derandomize=True)
@given(data=st.data())
def test_agrees_with_many_seeded_attacks(system, data):
    def one(*choices):
        return data.draw(st.sampled_from(choices))

    options = "".join(f"rules {option};" for option in data.draw(st.lists(st.sampled_from(OPTIONS[system]))))
    fight = Table(
        f"rules game {one('2014', '2024', 'bx')}; rules system {system}; rules crit {one(*CRITS)}; {options}"
        f"new Hero pc hp=9 class=rogue; new Knight hp=500 dex=14 armor={one('plate', 'leather', 'hide')} "
        f"{one('shield', 'dr=2', 'resist=piercing', 'vulnerable=fire')}; init Hero 9 Knight 5; start;"
        f"damage Knight {one(0, 7)} piercing; {one('', 'apply paralyzed Knight', 'apply poisoned Hero')}"
    ).fight
    damage = one("1d8+3 piercing", "2d6-1d4 piercing + 1d6 fire", "2d8kh1+9 slashing")
    pick = Attack("War pick", one(2, 14), damage, flags=frozenset(one((), ["adv"], ["touch"], ["firearm", "ranged"])))
    command, dice, tries = MakeAttack(*fight.combatants, pick), ProgramDice(1), 200

    def settled(fight):
        draft = FightDraft(fight, dice)
        settle_pending_damage(draft)
        return draft[command.target].tally.taken

    found, before = odds(fight, command), settled(fight)
    losses = Counter(settled(run_command(fight, command, dice).fight) - before for _ in range(tries))
    assert losses.keys() <= found.spread.keys()
    for loss in found.spread:
        seen = sum(count for other, count in losses.items() if other <= loss) / tries
        assert seen == pytest.approx(sum(p for other, p in found.spread.items() if other <= loss), abs=2 / sqrt(tries))


@pytest.mark.parametrize(
    ("called", "flags", "hit", "crit"),
    [
        (None, (), 0.55, 0.05),
        (None, ["crit"], 0.55, 0.55),
        (Roll(total=15), (), 1, 0),
        (Roll(total=14), (), 0, 0),
        (Roll(total=14), ["crit"], 1, 1),
        (Roll(10), (), 1, 0),
        (Roll(9), (), 0, 0),
        (Roll(20), (), 1, 1),
        (PASS, (), 1, 0),
        (FAIL, (), 0, 0),
    ],
)
def test_a_called_roll_is_honored(called, flags, hit, crit):
    found = chance(Table(DUEL).fight, attack(flags=flags, called=called))
    assert (found.hit, found.crit) == pytest.approx((hit, crit))


def test_bless_adds_its_die():
    fight = Table(f"{DUEL}; effect bless Hero").fight
    assert chance(fight, attack()).hit == pytest.approx(0.55 + 2.5 / 20)
    assert chance(fight, attack(called=Roll(7))).hit == pytest.approx(0.5)


def test_rolled_damage_dice_are_honored():
    fight = Table(DUEL).fight
    assert odds(fight, attack(rolled=5)).spread == pytest.approx({0: 0.45, 8: 0.5, 20: 0.05})
    with pytest.raises(Refusal, match="shows 2 to 12"):
        odds(fight, attack(rolled=13))


def test_a_save_halves_and_direct_damage_always_lands():
    fight = Table(DUEL).fight
    blast = Action("Blast", save=Save("dex", 16, "1d2+19 fire", half=True))
    found = save_odds(fight, HERO, blast, OGRE)
    assert (found.hit, found.drop) == pytest.approx((0.75, 0.75))
    assert found.spread == pytest.approx({10: 0.25, 20: 0.375, 21: 0.375})
    darts = Action("Darts", "spell", damage="3d4+3 force")
    assert save_odds(fight, HERO, darts, OGRE).mean == pytest.approx(10.5)
    assert run_command(fight, UseAction(HERO, darts, (OGRE,)), ProgramDice(1)).fight.combatants[OGRE].lost in range(
        6, 16
    )


def test_many_dice_of_one_type_are_exact():
    assert odds(Table(DUEL).fight, attack("200d100", called=PASS)).mean == pytest.approx(10_100)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (attack("100d100 fire + 100d100 cold"), "1,000,000 outcomes"),
        (attack("1000d1000kh500"), "1,000,000 outcomes"),
        (attack(bonus=None), "no attack"),
        (attack(""), "damage is not known"),
        (replace(attack(), target=9), "has left"),
    ],
)
def test_refusals(command, message):
    with pytest.raises(Refusal, match=message):
        odds(Table(DUEL).fight, command)


def test_the_chance_and_the_result_need_no_numpy():
    modules = "flatfoot.forecast.odds.hit_chance, flatfoot.forecast.result"
    check = f"import sys, {modules}; sys.exit('numpy' in sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True)

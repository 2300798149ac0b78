"""Every way of entering an attack gives the same state, and the odds foretell it."""

from itertools import product
from math import sqrt
from statistics import fmean, pstdev

import pytest

from attack_scenes import attack_scene, outcome
from flatfoot.commands.hit_point_shorthand import kinds_that_matter, parse_shorthand
from flatfoot.commands.parser import parse
from flatfoot.fight.combat.attack_commands import UseAction, Volley
from flatfoot.fight.events import AttackHit
from flatfoot.fight.rolls import FAIL, PASS, ProgramDice, Roll, RollNeeded, TableDice
from flatfoot.fight.run_command import run_command
from flatfoot.forecast.odds.damage_odds import odds, save_odds
from flatfoot.rules.armor.defenses import defense_bounds, defenses
from flatfoot.rules.attack import AttackOptions, default_attack
from flatfoot.rules.combat.listed_damage import listed_damage, with_listed_damage
from playing import Table

OGRE = "add ogre; new Ann pc hp=100 dex=10 armor=plate; init Ogre 20 Ann 10; start"


def line(table, text):
    return parse(text, table.fight, table.campaign.library)


def at_the_table(table, command, *answers):
    """Returns the fight afterwards, or the first question that is left unanswered."""
    dice, answers = TableDice(ProgramDice(1), lambda _: True), list(answers)
    while True:
        try:
            return run_command(table.fight, command, dice).fight
        except RollNeeded as stop:
            if not answers:
                return stop.request
            dice.answer(stop.request, stop.roll_id, answers.pop(0))


def lost(table, fight, name="Ann"):
    return fight.combatants[table.who(name).id].lost


@pytest.mark.parametrize("seed", range(80))
def test_every_way_of_entering_an_attack_gives_the_same_state(seed):
    scene = attack_scene(seed)
    table = Table(scene.script)
    fight, foe, mark, options = table.fight, table.who("Foe"), table.who("Mark").id, scene.options(table)
    total, damage = scene.rolls(table)

    def after(command):
        return outcome(run_command(fight, command, ProgramDice(seed)).fight)

    rolled = after(scene.attack(table))
    assert after(line(table, f"attack Mark {scene.words()}")) == rolled
    assert (
        after(UseAction(foe.id, default_attack(foe), (mark,), options.flags, options.extras, options.cover)) == rolled
    )
    if not scene.sneaks:
        assert after(Volley((foe.id,), mark, flags=options.flags, cover=options.cover)) == rolled

    typed = after(scene.attack(table, called=Roll(total=total), given=str(damage)))
    assert after(line(table, f"attack Mark {total} {scene.words()} for {damage}")) == typed
    assert after(parse_shorthand(f"{total} {damage}", fight, (mark,), options=options)) == typed


@pytest.mark.parametrize("seed", range(100, 116))
def test_the_odds_match_many_rolls_with_the_same_options(seed):
    scene = attack_scene(seed)
    table = Table(scene.script.replace("attrition combined", "attrition off"))
    attack, dice, tries = scene.attack(table), ProgramDice(seed), 400
    steps = [run_command(table.fight, attack, dice) for _ in range(tries)]
    shown, losses = odds(table.fight, attack), [lost(table, step.fight, "Mark") for step in steps]
    hits = fmean(any(isinstance(event, AttackHit) for event in step.events) for step in steps)
    assert hits == pytest.approx(shown.hit, abs=4 * sqrt(shown.hit * (1 - shown.hit) / tries) + 0.005)
    assert fmean(losses) == pytest.approx(shown.mean, abs=4 * pstdev(losses) / sqrt(tries) + 0.02)


@pytest.mark.parametrize(("flags", "cover", "fails"), [((), 0, 0.7), ((), 5, 0.45), (("adv",), 2, 0.36)])
def test_a_saves_odds_follow_cover_and_advantage(flags, cover, fails):
    table = Table("add young red dragon; new Ann pc hp=900 dex=14")  # DC 17 against +2
    dragon, ann, options = table.who("Young"), table.who("Ann").id, AttackOptions(frozenset(flags), cover=cover)
    breath, dice = dragon.creature.action("Fire Breath"), ProgramDice(1)
    shown = save_odds(table.fight, dragon.id, breath, ann, options)
    use = UseAction(dragon.id, breath, (ann,), options.flags, cover=cover)
    assert shown.hit == pytest.approx(fails)
    assert fmean(lost(table, run_command(table.fight, use, dice).fight) for _ in range(400)) == pytest.approx(
        shown.mean, abs=3
    )


@pytest.mark.parametrize(
    ("formula", "loss"), [("max+roll", 29), ("double-total", 26), ("max", 20), ("double-dice", 18)]
)
def test_an_ordinary_total_gains_the_crit_formula_on_the_paralyzed_and_by_amendment(formula, loss):
    start = f"{OGRE}; rules crit {formula}; dice 2 3"  # the greatclub is 2d8+4
    assert Table(f"{start}; attack Ann 19 for 13; amend crit").who("Ann").lost == loss
    table = Table(f"{start}; apply paralyzed Ann; attack Ann 19 for 13")
    assert table.who("Ann").lost == loss
    assert table.play("amend halve").who("Ann").lost == loss // 2
    assert table.play("undo; amend miss; amend hit").who("Ann").lost == loss


def test_totals_typed_part_by_part_gain_the_formula_by_amendment():
    table = Table('new Pal pc attack="Sword +5 1d8+3 slashing" extra="Smite 2d8 radiant"; new Ann hp=100 ac=10')
    table.play_with_real_dice("attack Ann by Pal plus smite", Roll(total=15), Roll(total=7), Roll(total=9))
    assert table.play("amend crit").who("Ann").lost == 7 + 8 + 9 + 16


@pytest.mark.parametrize(
    ("text", "before"),
    [("attack Ann nat 20 for 7", ()), ("attack Ann 19 crit for 7", ()), ("attack Ann nat 20", (Roll(total=7),))],
)
def test_a_total_below_the_least_possible_is_asked_about(text, before):
    table = Table(OGRE)
    command = line(table, text)
    assert at_the_table(table, command, *before).verdicts == ("As the total: 7", "As the dice: 27")
    assert lost(table, at_the_table(table, command, *before, PASS)) == 7
    assert lost(table, at_the_table(table, command, *before, FAIL)) == 16 + 7 + 4
    assert lost(table, at_the_table(table, command, *before, Roll(total=25))) == 25


def test_a_total_that_was_read_as_dice_stays_so_through_amendments():
    table = Table(OGRE)
    assert table.play_with_real_dice("attack Ann 19 for 5", FAIL).who("Ann").lost == 9
    assert table.play("amend crit").who("Ann").lost == 25


@pytest.mark.parametrize("text", ["attack Ann 19 rolled 18", "volley Ogre at Ann hits 1 rolled 18"])
def test_impossible_dice_can_be_taken_as_the_total(text):
    table = Table(OGRE)
    assert at_the_table(table, line(table, text)).prompt == "2d8 shows 2 to 16, not 18."
    assert lost(table, at_the_table(table, line(table, text), PASS)) == 18


def test_an_attack_total_below_the_bonus_is_asked_about():
    table = Table(OGRE)
    assert at_the_table(table, line(table, "attack Ann 5")).verdicts == ("As the total: 5", "As the dice: 11")


def test_a_script_takes_any_total_and_notes_one_that_is_too_high():
    table = Table(f"{OGRE}; attack Ann 19 for 3; attack Ann 19 for 25")
    assert table.who("Ann").lost == 28
    assert "above the usual maximum of 20" in table.said[-1]


@pytest.mark.parametrize(("roll", "asked"), [("16", False), ("15", True), ("10", True), ("9", False)])
def test_an_estimate_is_asked_about_only_if_the_total_leaves_it_open(roll, asked):
    """Flat-footed, AC 16 of unknown make is 10 to 16."""
    table = Table("new Foe hp=9; new Ann pc hp=30 ac=16; init Foe 20 Ann 10; start")
    result = at_the_table(table, line(table, f"attack Ann {roll} for 5"))
    assert getattr(result, "purpose", "").startswith("verdict") == asked


def test_damage_typed_on_the_actor_is_not_its_own_attack():
    table = Table("add vampire; start")
    targets = (table.fight.turn,)
    assert (
        lost(
            table,
            run_command(table.fight, parse_shorthand("10", table.fight, targets), ProgramDice(1)).fight,
            "Vampire",
        )
        == 10
    )
    assert "radiant" in [kind.label for kind in kinds_that_matter(table.fight, targets)]


def test_listed_damage_follows_the_rules():
    table = Table("add guard; new Ann pc class=fighter str=12 attack=dagger; rules scaling")
    armor_reduction, ann = table.who("Guard"), table.who("Ann")
    spear = default_attack(armor_reduction)
    assert listed_damage(spear, armor_reduction, table.fight.rules) == "1d6+3 piercing"
    text = with_listed_damage(spear.text, spear, armor_reduction, table.fight.rules)
    assert "6 (1d6+3) piercing" in text
    assert "or 7 (1d8+3)" in text
    rules = table.play("rules evasion; rules hit-die-damage on").fight.rules
    assert listed_damage(default_attack(ann), ann, rules) == "1d10+1 piercing"
    assert with_listed_damage(spear.text, spear, armor_reduction, rules) == spear.text


@pytest.mark.parametrize("facts", ["", "ac=16", "ac=8", "dex=16", "ac=17 dex=14", "armor=leather", "class=monk"])
@pytest.mark.parametrize("system", ["ac", "scaling", "soak", "bypass", "penetration"])
def test_an_estimates_bounds_hold_whatever_the_missing_facts_turn_out_to_be(system, facts):
    table = Table(f"rules system {system}; new Ann pc hp=30 {facts}")
    rules, guessed = table.fight.rules, table.who("Ann")
    choices = {"dex=": (1, 14, 30), "armor=": ("none", "leather", "plate"), "level=": (1, 20)}
    missing = [[f"{key}{value}" for value in values] for key, values in choices.items() if key not in facts]
    for more in product(*missing):
        real = Table(f"rules system {system}; new Ann pc hp=30 {facts} {' '.join(more)}").who("Ann")
        if real.creature.remainder < min(guessed.creature.remainder, 0) or real.creature.remainder > 3:
            continue  # these facts contradict the stated AC
        for touch, caught in product((False, True), repeat=2):
            estimate = defenses(guessed, rules).against(touch=touch, caught=caught)
            if estimate.lacks:
                least, most = defense_bounds(estimate, guessed, rules, touch=touch)
                assert least <= defenses(real, rules).against(touch=touch, caught=caught).total <= most, more

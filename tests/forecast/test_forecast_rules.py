"""Small fights whose outcome can be worked out by hand. A save that cannot be made takes the dice out of them."""

import pickle

import pytest
from msgspec.structs import replace

from flatfoot.fight.facts.set_facts import with_facts
from flatfoot.fight.state import Fight, Squad, Wave
from flatfoot.forecast.result import Assumptions, Forecast
from flatfoot.forecast.simulate import forecast, forecasts
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.action import Action, AttackStats, Save
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.effect import Effect, Ending
from flatfoot.rules.features.common_rules import at, regeneration
from flatfoot.rules.features.outcomes import RegainHitPoints, TakeDamage
from flatfoot.rules.refusal import Refusal
from flatfoot.rules.ruleset import RuleSet
from playing import Table


def sure(damage, name="Zap", **more):
    return Action(name, damage=damage, **more)


def blast(damage, **more):
    return Action("Blast", save=Save("dex", 99, damage, area=True), **more)


def hero(hp=100, *actions, **more):
    return Combatant(0, Creature("Hero", hp=hp, ac=10, actions=actions or (sure("10"),), **more), "character")


def foe(hp=30, *actions, **more):
    return Combatant(0, Creature("Foe", hp=hp, ac=10, actions=actions, **more))


def fight_of(*everyone, **more):
    """They act in the order given."""
    return Fight({n: replace(who, id=n, initiative=-n) for n, who in enumerate(everyone, 1)}, next_id=99, **more)


def played(*everyone, fights=200, assume=None, **more):
    return forecast(fight_of(*everyone, **more), assume or Assumptions(), fights, 1)


def test_rays_are_several_attacks_for_one_slot():
    """Three rays of 1 hit on all but a natural 1, and the one slot leaves nothing for later rounds."""
    rays = Action("Rays", "spell", note="3 rays", attack=AttackStats(99, "1 fire"), slot=1)
    found = played(hero(100, sure("1")), foe(5, rays, slots=(1,)), fights=4000)
    assert found.risks[0].hp_lost == pytest.approx(3 * 0.95, abs=0.04)


def test_combined_hits_are_divided_by_type():
    """Two hits deal 6 fire and 6 cold, which cost 1 each. One hit alone costs nothing."""
    brand = Action("Brand", attack=AttackStats(99, "3 fire + 3 cold", ("spell",)))
    rules = RuleSet(system="scaling", attrition="combined")
    found = played(foe(5, brand, attacks_per_turn=2), hero(100, sure("50")), fights=150, rules=rules)
    assert found.risks[0].hp_lost == pytest.approx(2 * 0.95**2, abs=0.2)


def test_a_sure_fight():
    found = played(hero(), foe(30, sure("7")))
    assert (found.win, found.by_round, found.any_down, found.risks[0].hp_lost) == (1, {3: 1}, 0, 14)


def test_spell_slots_and_daily_uses_run_out():
    wizard = hero(100, sure("1"), blast("20", kind="spell", slot=2), sure("9", "Wand", uses=1), slots=(4, 1, 1))
    assert played(wizard, foe(20 + 20 + 9 + 2)).rounds == 5


def test_a_recharge_comes_a_third_of_the_time():
    found = played(hero(100, blast("10", recharge=5)), foe(20), fights=5000)
    assert found.rounds == pytest.approx(1 + 3, abs=0.2)


@pytest.mark.parametrize(("area", "rounds"), [(1, 4), (2, 2), (9, 1)])
@pytest.mark.parametrize("targets", ["random", "weakest"])
def test_an_area_catches_different_enemies(area, rounds, targets):
    assert played(hero(100, blast("10")), *[foe(10)] * 4, assume=Assumptions(targets, area)).rounds == rounds


def test_an_area_shares_one_roll():
    found = played(foe(10, blast("1d20")), hero(11, sure("5")), hero(11, sure("5")), fights=4000)
    assert found.any_down == pytest.approx(0.5, abs=0.04)
    assert found.win == pytest.approx(1 - found.any_down)


def test_legendary_actions_follow_each_other_turn_while_they_last():
    dragon = foe(80, sure("1", "Tail", kind="legendary"), legendary=3)
    assert sum(risk.hp_lost for risk in played(*[hero()] * 4, dragon).risks) == pytest.approx(6)


@pytest.mark.parametrize(("kind", "rounds"), [("cold", 5), ("fire", 3)])
def test_regeneration_and_what_stops_it(kind, rounds):
    troll = foe(30, Action("Regeneration", "trait", rules=(regeneration(5, ("fire",), while_up=True),)))
    assert played(hero(100, sure(f"10 {kind}")), troll).rounds == rounds


def test_a_wave_must_be_beaten_too_and_one_on_call_is_named():
    squads = (Squad(foe(10).creature, 2),)
    found = played(hero(), foe(10), waves=(Wave("Guards", squads, 4), Wave("Reserve", squads)))
    assert (found.win, found.rounds) == (1, 5)
    assert "Reserve" in " ".join(found.assumed)


def test_a_condition_lasts_until_it_expires():
    held = replace(hero(), effects=(Effect("paralyzed", condition=True, ends=Ending(3, 2, "end")),))
    assert played(held, foe(10)).rounds == 4


def test_a_save_ends_a_condition():
    held = replace(hero(), effects=(Effect("paralyzed", condition=True, save=Save("wis", 11)),))
    assert played(held, foe(10), fights=4000).rounds == pytest.approx(1 + 2, abs=0.12)


def test_an_effect_ends_when_its_holder_drops():
    held = replace(hero(), effects=(Effect("paralyzed", condition=True, holder=3),))
    helper = replace(hero(), side="ally")
    assert (
        played(held, helper, replace(foe(10), concentration="Hold"), foe(40), assume=Assumptions("weakest")).rounds == 3
    )


def test_lasting_harm_and_healing():
    assert (
        played(
            hero(),
            replace(foe(30), effects=(Effect("Burning", rules=(at("turn-start", TakeDamage("5 fire", on="me")),)),)),
        ).rounds
        == 2
    )
    assert (
        played(
            hero(),
            replace(foe(30), effects=(Effect("Mending", rules=(at("turn-start", RegainHitPoints("5", on="me")),)),)),
        ).rounds
        == 5
    )


def test_death_saves_left_alone():
    """The known figure for three failures before three successes or a natural 20 is 40.49%."""
    dying = replace(hero(10), state="dying", lost=10)
    assert played(hero(), dying, foe(1000), fights=10_000).risks[1].death == pytest.approx(0.4049, abs=0.02)


def test_a_potion_takes_a_turn_and_gets_the_dying_up():
    dying = replace(hero(10), state="dying", lost=10, failures=2)
    found = played(hero(), dying, foe(20), assume=Assumptions(heal=True))
    assert (found.rounds, found.any_death) == (2, 0)


def test_enemies_check_morale_at_the_first_death_and_at_half():
    found = played(hero(), *[foe(10, morale=7)] * 6, assume=Assumptions(morale=True), fights=5000)
    holds = 21 / 36
    assert found.by_round == pytest.approx({1: 1 - holds, 3: holds * (1 - holds), 6: holds**2}, abs=0.03)


def test_the_fallen_of_tied_sides_still_strike():
    bx = RuleSet("bx", initiative="side")
    everyone = [replace(who, id=n, initiative=3) for n, who in enumerate([hero(), foe(10, sure("7")), foe(20)], 1)]
    found = forecast(Fight({who.id: who for who in everyone}, bx), Assumptions("weakest"), 100, 1)
    assert found.risks[0].hp_lost == 7


def test_hiding_helps_only_the_first_attack():
    knife = Action("Knife", attack=AttackStats(0, "1d1"))
    hidden = replace(hero(100, knife, attacks_per_turn=2), effects=(Effect("hidden", condition=True),))
    found = played(hidden, foe(2), fights=10_000, rules=RuleSet(crit="none"))
    assert found.by_round[1] == pytest.approx((1 - 0.45**2) * 0.55, abs=0.02)


def test_running_results_end_in_the_forecast_and_survive_pickling():
    fight = Table("new Ann pc class=rogue level=3; add 2 goblin").fight
    running = list(forecasts(fight, Assumptions(), 3000, 7))
    assert running[0].fights < running[-1].fights == 3000
    assert pickle.loads(pickle.dumps(running[-1])) == forecast(
        pickle.loads(pickle.dumps(fight)), Assumptions(), 3000, 7
    )
    assert running[-1] != forecast(fight, Assumptions(), 3000, 8)


@pytest.mark.parametrize("rules", ["house", "scaling", "bx"])
def test_a_guess_gives_a_band_until_its_facts_are_accepted(rules):
    fight = Table(f"rules {rules}; new Ann pc class=fighter level=5; add goblin").fight
    rough = forecast(fight, Assumptions(), 500, 1)
    assert "%" not in " ".join(rough.sentences())
    accepted = with_facts(fight.combatants[min(fight.combatants)], rough.guesses[0].facts, fight.rules)
    exact = forecast(replace(fight, combatants=fight.combatants | {accepted.id: accepted}), Assumptions(), 500, 1)
    assert (exact.rough, exact.win) == (False, rough.win)


def test_what_is_played_is_not_left_out():
    assert not forecast(Table("new Ann pc class=fighter; add goblin; add wolf").fight, Assumptions(), 10, 1).left_out


@pytest.mark.parametrize(
    ("fights", "share", "text"),
    [
        (10_000, 0.4289, "43%"),
        (1_000_000, 0.4289, "42.9%"),
        (200, 0.4289, "45%"),
        (1000, 0, "under 1%"),
        (10_000, 1, "over 99.9%"),
    ],
)
def test_figures_are_rounded_to_the_sample(fights, share, text):
    assert Forecast(fights, share, 1, 0, 0).chance_text(share) == text


@pytest.mark.parametrize(
    ("script", "fights", "message"),
    [
        ("add goblin", 10, "no party"),
        ("new Ann pc hp=9", 10, "no enemy"),
        ("new Ann pc hp=9; damage Ann 9; add goblin", 10, "Nobody in the party is up"),
        ("new Ann pc; add goblin", 10, "Ann's hit points"),
        ("new Ann pc class=cleric; new Blob", 10, "Blob's hit points"),
        ("new Ann pc hp=9; new Blob hp=9", 10, "able to do harm"),
        ("new Ann pc hp=9; add goblin", 10_000_001, "10,000,000"),
    ],
)
def test_refusals(script, fights, message):
    with pytest.raises(Refusal, match=message):
        forecast(Table(script).fight, Assumptions(), fights)


def test_a_boss_with_two_turns_acts_twice_a_round():
    """The hero needs three rounds, and the boss takes both turns in the first two."""
    assert played(hero(100), foe(30, sure("7"), turns=2)).risks[0].hp_lost == 2 * 2 * 7


def test_a_new_initiative_each_round_decides_who_strikes_last():
    """Each drops the other in round 2, where the hero wins ties: 210 of the 400 pairs of d20s."""
    found = played(hero(20), foe(20, sure("10")), fights=4000, rules=RuleSet(initiative="reroll"))
    assert found.win == pytest.approx(210 / 400, abs=0.03)

"""Ending a fight, with its summary, and resting."""

from msgspec import Struct
from msgspec.structs import astuple, replace

from flatfoot.fight.effects import distract, expire, lose_effects, set_effects
from flatfoot.fight.landing import settle
from flatfoot.fight.revealing import decide_old_effects, labels_in_use
from flatfoot.fight.rolls import NoDice
from flatfoot.fight.roster import remove, xp_for
from flatfoot.fight.scene import Command, Scene
from flatfoot.fight.sides import SIDING
from flatfoot.fight.state import Fight
from flatfoot.fight.uses import HIT_DICE, LEGENDARY, OWED, REACTION, key_of, recharging, regain, spend
from flatfoot.fight.vitals import heal
from flatfoot.fight.wording import counted
from flatfoot.rules.combatant import Combatant, Tally
from flatfoot.rules.effect import EXHAUSTION
from flatfoot.rules.protection import protection
from flatfoot.rules.refusal import Refusal
from flatfoot.rules.systems.roster import system_of

ENDED = "end of the fight"  # the title of that step
# What a combatant has only for the length of one fight.
FLEETING = (
    *("initiative", "rank", "joined", "begun", "acted", "ticked", "surprised", "delaying", "fell"),
    *("scorched", "points_spent", "exposed_by", "pending", "pending_crit", "tally", "turned", "won_over"),
)


class Summary(Struct, frozen=True):
    rounds: int
    tallies: tuple[tuple[str, Tally], ...]  # each of the party, then the enemies together
    xp: int
    each: int | None  # with several characters to share it


class End(Command, frozen=True):
    def apply(self, scene: Scene) -> str:
        settle(scene)
        _summarize(scene)
        clear_field(scene)
        return ENDED


class Rest(Command, frozen=True):
    long: bool = True

    def apply(self, scene: Scene) -> str:
        settle(scene)
        scene.say("rest", kind="Long" if self.long else "Short")
        expire(scene, lambda _: True)
        for who in [who for who in scene.combatants.values() if who.state != "dead"]:
            if self.long:
                _sleep(scene, who)
            else:
                regain(scene, who.id, {key_of(a) for a in who.creature.actions if a.per_rest or a.recharge})
                if who.up and not who.has("unconscious", scene.rules):
                    lose_effects(scene, who.id, lambda effect: effect.label == "prone")
        return f"{'long' if self.long else 'short'} rest"


class SpendHitDie(Command, frozen=True):
    who: int
    only_if_hurt: bool = False

    def apply(self, scene: Scene) -> str:
        who, rules = scene[self.who], scene.rules
        dice = system_of(rules).hit_die(who, rules)
        if who.state == "dead":
            raise Refusal(f"{who.name} is dead.")
        if self.only_if_hurt and who.up and not who.lost:
            raise Refusal(f"{who.name} is at full health, so no hit die was spent.")
        if dice is None:
            raise Refusal(f"{who.name}'s hit die is not known. Give the class first.")
        heal(scene, (who.id,), dice, exact=True, roller=who.id)
        spend(scene, who.id, HIT_DICE, 1)
        left = hit_dice_left(scene[who.id])
        if left < 0:
            scene.add("note", text="no hit dice were left")
        else:
            scene.add("note", text="1 hit die left" if left == 1 else f"{left} hit dice left")
        return f"{who.name}'s hit die"


def hit_dice_left(who: Combatant) -> int:
    return (who.hit_dice or 1) - who.spent.get(HIT_DICE, 0)


def clear_field(scene: Scene) -> None:
    """Back to round 0 with no enemies. The rest keep their wounds and wear."""
    decide_old_effects(scene)
    expire(scene, lambda _: True)
    remove(scene, tuple(who.id for who in scene.combatants.values() if not who.in_party))
    fresh = Combatant(0)
    numbers: dict[str, int] = {}
    for who in scene.order():
        if who.turned and who.state != "dead":
            scene.say("about", who=who.name, what=f"{SIDING[True]} again")
        away = who.away if who.away == "absent" else ""
        scene.change(who.id, away=away, **{name: getattr(fresh, name) for name in FLEETING})
        regain(scene, who.id, {LEGENDARY, OWED, REACTION, *map(key_of, recharging(who))})
        if who.number:
            numbers[who.creature.name] = max(who.number, numbers.get(who.creature.name, 0))
    fight = scene.fight
    letters = {name: n for name, n in fight.letters.items() if any(c.creature.name == name for c in scene.order())}
    questions = tuple(question for question in fight.questions if question.kind in ("death", "concentration"))
    scene.fight = Fight(
        scene.combatants, fight.rules, next_id=fight.next_id, numbers=numbers, letters=letters, questions=questions
    )
    for kind, seen in fight.public_numbers.items():
        if staying := {who: n for who, n in seen.items() if who in scene.combatants}:
            scene.set(public_numbers=scene.fight.public_numbers | {kind: staying})
    in_use = labels_in_use(scene.fight)
    scene.set(secret_labels={label: secrecy for label, secrecy in fight.secret_labels.items() if label in in_use})
    scene.set(veils={label: veil for label, veil in fight.veils.items() if label in in_use})


def summary_of(fight: Fight) -> Summary:
    """With the damage that still waits for the end of the turn."""
    scene = Scene(fight, NoDice())
    settle(scene)
    party = [who for who in scene.order() if who.in_party and who.away != "absent"]
    enemies = [who for who in scene.order() if not who.in_party]
    tallies = [(who.name, who.tally) for who in party]
    if enemies:
        columns = zip(*(astuple(who.tally) for who in enemies), strict=True)
        tallies.append(("The enemies", Tally(*map(sum, columns))))
    xp = scene.fight.earned + sum(map(xp_for, enemies))
    shares = len([who for who in party if who.character and (who.state != "dead" or fight.rules.game.dead_share_xp)])
    return Summary(fight.round, tuple(tallies), xp, xp // shares if shares > 1 else None)


def _summarize(scene: Scene) -> None:
    summary = summary_of(scene.fight)
    scene.say("ended", rounds=f" after {counted(scene.round, 'round')}" if scene.round else "")
    for name, tally in summary.tallies:
        rest = {"crit": tally.crits, "armor mark": tally.marks, "armor step": tally.steps}
        more = "".join(f", {counted(count, noun)}" for noun, count in rest.items() if count)
        scene.say("tally", who=name, dealt=tally.dealt, taken=tally.taken, more=more)
    if summary.xp:
        scene.say("xp", xp=f"{summary.xp:,}", each="" if summary.each is None else f", {summary.each:,} each")


def _sleep(scene: Scene, who: Combatant) -> None:
    distract(scene, who.id)
    lose_effects(scene, who.id, lambda effect: bool(effect.max_hp) or effect.label == "prone" or effect.level == 1)
    rested = (replace(e, level=e.level - 1) if e.label == EXHAUSTION and e.level else e for e in scene[who.id].effects)
    set_effects(scene, who.id, tuple(rested))
    still_spent = who.spent.get(HIT_DICE, 0) - scene.rules.game.hit_dice_regained(who.hit_dice or 1)
    spent = {HIT_DICE: still_spent} if still_spent > 0 else {}
    scene.change(who.id, lost=0, temp=0, state="up", successes=0, failures=0, spent=spent)
    if protection(who, scene.rules).natural:
        scene.change(who.id, marks=0, steps=0)

"""The commands that deal damage: an attack, a decided hit, a stat block's action, a volley."""

from collections import Counter

from msgspec.structs import replace

from flatfoot.bestiary.spell_use import spell_of
from flatfoot.fight import events
from flatfoot.fight.combat.multiattack import is_area_step, is_held_back, multiattack_steps, steps_to_make
from flatfoot.fight.combat.resolve_attack import resolve_attack
from flatfoot.fight.combat.saving_throws import Saver, SavingThrow
from flatfoot.fight.combat.volley import spend_turns
from flatfoot.fight.command import Command
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.effects.limited_uses import spend_action
from flatfoot.fight.effects.wards import is_foiled
from flatfoot.fight.features.entry_rules import (
    fitting_targets,
    is_own_save,
    play_hit_rules,
    play_side_rules,
    refuse_heading,
    unmet_need,
)
from flatfoot.fight.roll_modifiers import targeted_by
from flatfoot.fight.rolls import PASS, Roll
from flatfoot.fight.spells.casting import as_cast, source_of
from flatfoot.fight.spells.spell_effects import usual_duration
from flatfoot.fight.spells.spell_outcomes import play_spell
from flatfoot.fight.spells.use_outcomes import play_use
from flatfoot.fight.state import Fight
from flatfoot.phrases import counted
from flatfoot.rules.attack import (
    DART,
    NO_OPTIONS,
    ORDINARY,
    Attack,
    AttackOptions,
    attack_of,
    default_attack,
    direct_damage_of,
    first_attack_of,
    in_one_part,
)
from flatfoot.rules.combat.attack_roll import crit_range_of
from flatfoot.rules.combat.damage_penalty import with_damage_penalty
from flatfoot.rules.combat.weapon_attack import weapon_action
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.action import Action, Rider
from flatfoot.rules.damage import parse_damage
from flatfoot.rules.dice import Dice
from flatfoot.rules.refusal import Refusal
from flatfoot.rules.ruleset import RuleSet
from flatfoot.rules.spells.granted_actions import granted_actions, is_spell_magic
from flatfoot.rules.spells.spell_rules import darts_of

MAX_HITS_IN_A_STEP = 2000
_VERDICTS = (events.AttackHit, events.AttackMissed, events.AttackHeldBack)
_USUAL_FIRST = ("action", "bonus", "reaction", "legendary", "lair", "spell", "trait")


class MakeAttack(Command, frozen=True):
    """One attack roll against one target. `build_attack` makes it."""

    by: int | None
    target: int
    attack: Attack
    called: Roll | None = None
    rolled: int | None = None  # what the damage dice show
    action: Action | None = None  # to be used up

    def apply(self, draft: FightDraft) -> str:
        if self.by is not None and self.action:
            if need := unmet_need(draft[self.by], self.action, draft[self.target], draft.fight):
                draft.log(events.NeedUnmet(self.action.name, need))
            spend_action(draft, self.by, self.action)
        attack = self.attack if self.rolled is None else in_one_part(self.attack)
        resolve_attack(draft, self.by, self.target, attack, self.called, rolled=self.rolled)
        if self.by in draft.combatants and self.by and self.action and is_spell_magic(self.action):
            play_spell(draft, self.by, self.action, (self.target,))
        return f"attack on {draft[self.target].name}"

    def for_replay(self, fight: Fight) -> Command:
        """Build it again, since an earlier step may have changed the attacker's stat block."""
        if not {self.target, self.by or self.target} <= fight.combatants.keys():
            raise Refusal("The attacker or the target is not in the fight.")
        attacker, old = fight.combatants.get(self.by or 0), self.action
        if not (attacker and old and old.attack):
            return self
        action = old if old.kind == "spell" else _present_action(attacker, old, fight.rules)
        extras = _present_extras(attacker, self.attack.extras)
        if (action, extras) == (old, self.attack.extras):
            return self
        attack = self.attack
        options = AttackOptions(attack.flags - old.forms - {ORDINARY}, extras, attack.cover, attack.spend)
        bonus = None if attack.bonus == old.attack.bonus else attack.bonus
        return build_attack(
            attacker,
            self.target,
            action,
            fight.rules,
            options,
            called=self.called,
            given=attack.given,
            rolled=self.rolled,
            bonus=bonus,
        )


def build_attack(
    attacker: Combatant | None,
    target: int,
    action: Action | None,
    rules: RuleSet,
    options: AttackOptions = NO_OPTIONS,
    *,
    called: Roll | None = None,
    given: str = "",
    rolled: int | None = None,
    bonus: int | None = None,
) -> MakeAttack:
    """Build one attack, however it was entered. With no action it is made up on the spot.

    `called` is what the table said of the d20, `given` the damage that it typed, and `rolled` what the dice show.
    """
    if attacker and action:
        action = as_cast(attacker, action, rules)
    attack = attack_of(action) if action else Attack()
    if bonus is None:
        bonus = attack.bonus
    if bonus is None and attacker and rules.game.has_thac0:
        bonus = attacker.creature.proficiency  # its THAC0, if that was given
    flags = attack.flags | options.flags
    crit_range = crit_range_of(replace(attack, flags=flags), attacker.creature, rules) if attacker else 20
    table_knows_of_crit = "crit" in flags or (called is not None and (called.shown or 0) >= crit_range)
    if given and not table_knows_of_crit:
        flags |= {ORDINARY}
    attack = replace(
        attack, bonus=bonus, given=given, flags=flags, extras=options.extras, cover=options.cover, spend=options.spend
    )
    return MakeAttack(attacker.id if attacker else None, target, attack, called, rolled, action)


class DealDamage(Command, frozen=True):
    """Hits that are already decided, each rolled once for all targets. They count as the acting combatant's."""

    targets: tuple[int, ...]
    hits: tuple[str, ...]
    flags: frozenset[str] = frozenset()
    by: int | None = None  # the attacker, if the log is to name one
    from_actor: bool = True  # otherwise it is nobody's hit

    def apply(self, draft: FightDraft) -> str:
        check_hit_count(len(self.targets) * len(self.hits))
        by = (self.by or draft.fight.turn) if self.from_actor else None
        known = first_attack_of(draft[by]).known if by else ""
        attack = Attack(known=known, flags=self.flags, bare=True, signed=self.by is not None)
        for hit in self.hits:
            _hit_all(draft, by, self.targets, replace(attack, given=hit))
        return f"damage to {draft.names(self.targets)}"


class UseAction(Command, frozen=True):
    """Any entry of a stat block. Each of several attacks, rays or darts has the next target, and the last the rest."""

    by: int
    action: Action
    targets: tuple[int, ...] = ()
    flags: frozenset[str] = frozenset()
    extras: tuple[Rider, ...] = ()
    cover: int = 0
    spend: int | None = None  # the defense points that a target spends on each attack
    slot: int = 0  # the level of the slot for a spell; 0 is the lowest that is left
    anyway: bool = False  # the GM overrules a spent reaction, or what the entry needs
    steps: tuple[str, ...] = ()  # of a multiattack, in place of the usual ones
    points: int | None = None  # of a pool of healing, for each target
    choice: str = ""  # of a spell that offers several

    @property
    def options(self) -> AttackOptions:
        return AttackOptions(self.flags, self.extras, self.cover, self.spend)

    def apply(self, draft: FightDraft) -> str:
        check_hit_count(len(self.targets))
        actor = draft[self.by]
        if not self.anyway:
            refuse_heading(actor, self.action, self.targets)
        action = as_cast(actor, self.action, draft.rules, self.slot, self.choice)
        flags = self.flags | action.forms
        if is_spell_magic(action) or spell_of(action, source_of(actor, draft.rules)):
            flags |= {"spell"}
        routine = multiattack_steps(actor, action)
        if self.steps and not action.routine:
            raise Refusal(f"{action.name} makes no other attacks to choose from.")
        if 0 < (shots := action.rays or darts_of(action)) < len(self.targets):
            raise Refusal(f"{action.name} reaches at most {counted(shots, 'target')}, not {len(self.targets)}.")
        if self.targets and action.save and not action.attack and not routine:
            # The saving throw uses the action up itself.
            savers, lasts = tuple(map(Saver, self.targets)), usual_duration(action, draft.rules.game)
            SavingThrow(action.save, savers, flags, self.cover, self.by, action, lasts, self.anyway).apply(draft)
            return f"{actor.name}'s {action.name}"
        if action.needs:
            fitting = fitting_targets(draft, self.by, action, self.targets, anyway=self.anyway or bool(action.attack))
            if fitting != self.targets:
                return replace(self, targets=fitting).apply(draft)
        spend_action(draft, self.by, action)
        if self.targets and action.attack and not action.rays:
            bursts = is_spell_magic(action) and any(map(is_own_save, action.rules))  # the others only make its save
            for target in self.targets[:1] if bursts else self.targets:
                attack = build_attack(actor, target, action, draft.rules, self.options).attack
                resolve_attack(draft, self.by, target, attack)
        elif self.targets and routine:
            self._multiattack(draft, action)
        else:
            draft.log(events.ActionUsed(actor.id, action.name))
            if self.targets and darts_of(action):
                self._darts(draft, action, flags)
            elif action.damage:
                self._deal_damage(draft, action, flags)
        if is_spell_magic(action):
            play_spell(draft, self.by, action, self.targets)
        elif not action.rolls:
            with draft.dice.calling(points=[Roll(total=self.points)] * len(self.targets or [0]) if self.points else []):
                play_use(draft, self.by, action, self.targets)
        return f"{actor.name}'s {action.name}"

    def for_replay(self, fight: Fight) -> Command:
        if self.by not in fight.combatants:
            raise Refusal("Whoever used it is not in the fight.")
        actor = fight.combatants[self.by]
        action, extras = _present_action(actor, self.action, fight.rules), _present_extras(actor, self.extras)
        return Command.for_replay(replace(self, action=action, extras=extras), fight)

    def _multiattack(self, draft: FightDraft, action: Action) -> None:
        """Make each step in turn. One whose target has dropped meanwhile is held back. An area reaches every target."""
        states = {who: draft[who].state for who in self.targets}
        earlier: set[int] = set()
        if draft[self.by].tallied:
            draft.change(self.by, tallied=())
        logged = len(draft.events)
        for n, step in enumerate(steps_to_make(draft, draft[self.by], action, self.steps)):
            target, is_area = self._target(n), is_area_step(draft[self.by], step)
            if draft[target].state != states[target] and not is_area:
                draft.log(events.AttackHeldBack(self.by, step.name))
                draft.next_attack()  # so that the later attacks keep their numbers
            elif self.anyway or not is_held_back(draft, self.by, action, step, target, earlier):
                targets, extras = tuple(states) if is_area else (target,), self.extras if n == 0 else ()
                replace(self, action=step, targets=targets, extras=extras, slot=0, steps=(), choice="").apply(draft)
                earlier.add(target)
        if action.rules and len(earlier) == 1:
            verdicts = [event for event in draft.events[logged:] if isinstance(event, _VERDICTS)]
            if verdicts and all(isinstance(event, events.AttackHit) for event in verdicts):
                play_hit_rules(draft, self.by, action, *earlier)
            play_side_rules(draft, self.by, action, tuple(earlier))

    def _deal_damage(self, draft: FightDraft, action: Action, flags: frozenset[str]) -> None:
        """Deal the damage of an entry that needs neither an attack roll nor a save."""
        before = {who: draft[who].tally.taken for who in self.targets}
        _hit_all(draft, self.by, self.targets, direct_damage_of(action, flags))
        for who in before.keys() & draft.combatants.keys():
            play_hit_rules(draft, self.by, action, who, draft[who].tally.taken - before[who])

    def _darts(self, draft: FightDraft, action: Action, flags: frozenset[str]) -> None:
        """Deal the darts of a spell. They strike at once, so those for one target are one hit."""
        (whole,) = parse_damage(action.damage)
        for target, count in Counter(map(self._target, range(darts_of(action)))).items():
            if is_foiled(draft, targeted_by(draft.fight, draft[self.by], action, draft[target])):
                continue
            share = replace(whole, dice=Dice((replace(whole.dice.groups[0], count=count),), count))
            (share,) = with_damage_penalty((share,), draft[self.by], draft.rules)
            resolve_attack(
                draft, self.by, target, direct_damage_of(replace(action, damage=str(share)), flags | {DART}), PASS
            )

    def _target(self, n: int) -> int:
        return self.targets[min(n, len(self.targets) - 1)]


class Volley(Command, frozen=True):
    """Many attackers, one target. Whatever the table does not give is rolled."""

    attackers: tuple[int, ...]
    target: int
    action: str = ""  # an attack or a weapon, by name; each attacker that lacks it uses its first
    faces: tuple[int, ...] = ()
    hits: int | None = None
    damage: tuple[int, ...] = ()  # what each hit's damage dice show
    soak: tuple[int, ...] = ()
    flags: frozenset[str] = frozenset()
    cover: int = 0
    spend: int | None = None

    def apply(self, draft: FightDraft) -> str:
        count = len(self.attackers)
        if (self.faces and len(self.faces) != count) or (self.hits or 0) > count:
            given = counted(len(self.faces), "face") if self.faces else counted(self.hits or 0, "hit")
            raise Refusal(f"The volley has {counted(count, 'attacker')}, but {given}.")
        was_up = draft[self.target].up
        hits = made = 0
        with draft.dice.calling(damage=map(Roll, self.damage), armor=map(Roll, self.soak)):
            for n, by in enumerate(self.attackers[: self.hits]):
                if was_up and not draft[self.target].up:
                    break
                made += 1
                one = self._attack(n, draft[by], draft.rules)
                if one.action:
                    spend_action(draft, by, one.action)
                hits += resolve_attack(draft, by, self.target, one.attack, one.called, number=by)
        spend_turns(draft, self.attackers[:made] if self.hits is None else self.attackers)
        draft.log(events.VolleyEnded(self.target, count, hits, count - made if self.hits is None else 0))
        return f"volley on {draft[self.target].name}"

    def _attack(self, n: int, who: Combatant, rules: RuleSet) -> MakeAttack:
        thrown = "ranged" in self.flags
        named = who.creature.action(self.action) or weapon_action(self.action, who.creature, rules, thrown=thrown)
        action = named if named and named.attack else default_attack(who)
        options = AttackOptions(self.flags, (), self.cover, self.spend)
        return build_attack(who, self.target, action, rules, options, called=self._called(n))

    def _called(self, n: int) -> Roll | None:
        """Return what the table has called for the nth attack roll."""
        if self.faces:
            return Roll(self.faces[n])
        return None if self.hits is None else PASS


def actions_of(who: Combatant) -> list[Action]:
    """Return the actions that a combatant can use on a target, the usual first, with its multiattack."""
    creature = who.creature
    rolled = [a for a in creature.actions if a.attack or a.save or a.damage or multiattack_steps(who, a)]
    if creature.attacks_per_turn > 1 and creature.attacks and not any(a.routine and not a.feature for a in rolled):
        rolled.insert(0, Action("Multiattack", routine=(creature.attacks[0].name,) * creature.attacks_per_turn))
    return sorted([*rolled, *granted_actions(who)], key=lambda action: _USUAL_FIRST.index(action.kind))


def check_hit_count(count: int) -> None:
    if count > MAX_HITS_IN_A_STEP:
        raise Refusal(f"One command can land at most {MAX_HITS_IN_A_STEP:,} hits, not {count:,}.")


def _hit_all(draft: FightDraft, by: int | None, targets: tuple[int, ...], attack: Attack) -> None:
    """Land one hit on each target. They share its number, and so one roll of its damage."""
    number = draft.next_attack()
    for target in targets:
        resolve_attack(draft, by, target, attack, PASS, number=number)


def _present_action(who: Combatant, old: Action, rules: RuleSet) -> Action:
    """Return the action of that name as the combatant now has it, or as it was if it never came from a stat block."""
    thrown = "ranged" in old.forms
    own = (*who.creature.actions, *actions_of(who)) if old.routine else who.creature.actions
    if old in own:
        return old
    found = next((action for action in own if (action.name, action.kind) == (old.name, old.kind)), None)
    if not found and old.text and old.attack and old.kind != "spell":  # it is another creature now
        found = default_attack(who)
    return found or weapon_action(old.name, who.creature, rules, thrown=thrown) or old


def _present_extras(who: Combatant, extras: tuple[Rider, ...]) -> tuple[Rider, ...]:
    own = {rider.label: rider for rider in who.creature.extras}
    return tuple(replace(own[rider.label], slot=rider.slot) if rider.label in own else rider for rider in extras)

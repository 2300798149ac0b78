"""The verbs that deal damage."""

from collections.abc import Callable

from msgspec.structs import replace

from flatfoot.bestiary.spell_use import HIGHEST_SLOT, spell_named, with_numbers
from flatfoot.commands import combatant_names
from flatfoot.commands.damage_syntax import Flags, action_named, ends_damage, hits, one_hit
from flatfoot.commands.requests import AMENDMENTS, Amend, AskOdds, Verb
from flatfoot.commands.verbs.save_verb import parse_save
from flatfoot.commands.words import Words, parses
from flatfoot.fight.combat.attack_commands import (
    MAX_HITS_IN_A_STEP,
    DealDamage,
    MakeAttack,
    UseAction,
    Volley,
    build_attack,
)
from flatfoot.fight.combat.volley import yet_to_attack
from flatfoot.fight.command import Command
from flatfoot.fight.effects.limited_uses import Regain
from flatfoot.fight.facts.parse_values import is_whole, one_of, whole
from flatfoot.fight.rolls import Roll
from flatfoot.rules.attack import FLAGS, AttackOptions, default_attack
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.action import Action, Rider
from flatfoot.rules.features.outcomes import HealFromPool
from flatfoot.rules.features.rule import outcomes_of
from flatfoot.rules.refusal import Refusal, unknown
from flatfoot.rules.ruleset import RuleSet
from flatfoot.rules.spells.spell_rules import darts_of

_AFTER_TARGETS = (*FLAGS, "anyway", "with", "for", "plus", "as")


def _extra(name: str, who: Combatant) -> Rider:
    found = [
        rider
        for rider in who.creature.extras
        if combatant_names.squeezed(rider.label).startswith(combatant_names.squeezed(name))
    ]
    if not found:
        raise unknown("extra", name, [rider.label for rider in who.creature.extras])
    return found[0]


def _action_name(words: Words, what: str) -> str:
    """Take an action's name, which needs no quotes: it ends at a keyword, a setting or a number."""
    keywords = (*FLAGS, "by", "with", "plus", "nat", "hit", "for", "rolled", "hits", "faces", "soak")
    return words.until(lambda word: word in keywords or "=" in word or not word[0].isalpha(), what)


def _attack(words: Words) -> Command:
    target = words.who()
    flags = Flags()
    extras = []
    by = name = bonus = roll = rolled = None
    given = ""
    while words:
        if words.accept("by"):
            by = words.who()
        elif words.accept("with"):
            name = _action_name(words, "the action or weapon")
        elif words.accept("plus"):
            extras.append(words.take("the extra"))
        elif words.accept("nat"):
            roll = replace(roll or Roll(), shown=words.number("the d20's face", 1, 20))
        elif words.accept("hit"):
            roll = replace(roll or Roll(), passed=True)
        elif words.accept("for"):
            given = one_hit(words)
        elif words.accept("rolled"):
            rolled = words.number("the sum of the dice")
        elif is_whole(words.next) and words.next[0] in "+-−":
            bonus = words.number("the bonus", -100, 100)
        elif is_whole(words.next):
            roll = replace(roll or Roll(), total=words.number("the total", 0, 1000))
        else:
            flags.take(words, "by", "with", "nat", "hit", "for", "rolled")
    attacker = by or words.actor()
    riders = tuple(_extra(extra, attacker) for extra in extras)
    action = action_named(name, attacker, words.fight.rules, thrown="ranged" in flags.words) if name else None
    if action and not action.attack:
        if roll or given or rolled is not None or bonus is not None or not action.rolls:
            raise Refusal(
                f"{action.name} is not one attack roll. Try: use {combatant_names.enquoted(action.name)} on WHO"
            )
        return UseAction(attacker.id, action, (target.id,), flags.words, riders, flags.cover, flags.spend)
    if not action and (usual := default_attack(attacker)):
        # Damage with a bonus of its own, or a spell's, is an attack made up on the spot.
        if not given or (bonus is None and "spell" not in flags.words - usual.forms):
            action = usual
        elif bonus is None and usual.attack:
            bonus = usual.attack.bonus
    options, rules = AttackOptions(flags.words, riders, flags.cover, flags.spend), words.fight.rules
    return build_attack(
        attacker, target.id, action, rules, options, called=roll, given=given, rolled=rolled, bonus=bonus
    )


def _odds(words: Words) -> AskOdds:
    attack = _attack(words)
    if not isinstance(attack, MakeAttack):
        raise Refusal("Odds are for one attack roll.")
    return AskOdds(attack)


def _damage(words: Words) -> DealDamage:
    def fits(rest: list[str]) -> bool:
        return parses(hits, " ".join(word for word in rest if not ends_damage(word.lower())))

    targets = words.whom_then(fits, "the damage")
    return DealDamage(targets, hits(words.until(ends_damage, "the damage")), Flags().rest(words).words)


def _by_and_action(words: Words, named: Callable[[str, Combatant, RuleSet], Action]) -> tuple[Combatant, Action]:
    name = words.until(
        lambda word: word in ("by", "on", "with", "as", "anyway") or word.startswith("slot="), "the action"
    )
    who = words.who() if words.accept("by") else words.actor()
    return who, named(name, who, words.fight.rules)


def _use(words: Words, named: Callable[[str, Combatant, RuleSet], Action] = action_named) -> Command:
    who, action = _by_and_action(words, named)
    targets: list[int] = []
    steps: tuple[str, ...] = ()
    extras: tuple[Rider, ...] = ()
    flags, slot, anyway, points, choice = Flags(), 0, False, None, ""
    while words:
        if words.accept("on"):
            while not targets or (words and words.next not in _AFTER_TARGETS and not _is_setting(words.next)):
                targets += [target.id for target in combatant_names.several(words.take("on whom"), words.fight)]
        elif words.accept("with"):
            names = words.until(lambda word: word in (*FLAGS, "on", "anyway") or _is_setting(word), "the attacks")
            steps = tuple(action_named(name, who, words.fight.rules).name for name in names.split(","))
        elif words.accept("plus"):
            extras += (_extra(words.take("the extra"), who),)
        elif words.accept("as"):
            choice = words.until(lambda word: word in (*FLAGS, "on", "anyway") or _is_setting(word), "the choice")
        elif words.accept("for"):
            points = whole("The points", words.take("how many points"), 1, 1000)
        elif words.accept("anyway"):
            anyway = True
        elif words.next.startswith("slot="):
            slot = whole("A slot's level", words.take("the slot").partition("=")[2], 1, HIGHEST_SLOT)
        else:
            flags.take(words, "on", "with", "slot=", "anyway")
    numbered = with_numbers(action, who.creature, words.fight.rules.game)
    each = targets if numbered.routine or numbered.attack or darts_of(numbered) else dict.fromkeys(targets)
    if points and not outcomes_of(action.rules, HealFromPool):
        raise Refusal(f"{action.name} has no pool of points, so it takes no “for”.")
    use = UseAction(who.id, action, tuple(each), flags.words, extras, flags.cover, flags.spend, slot, anyway, steps)
    return replace(use, points=points, choice=choice)


def _is_setting(word: str) -> bool:
    return word.startswith(("cover=", "spend=", "slot="))


def _cast(words: Words) -> Command:
    return _use(words, lambda name, who, rules: spell_named(name, who.creature, rules.game))


def _regain(words: Words) -> Regain:
    who, action = _by_and_action(words, action_named)
    return Regain(who.id, action)


def _volley(words: Words) -> Volley:
    words_before = len(words.left)
    attackers = words.whom(("at",))
    if len(attackers) > words_before - len(words.left):  # a plural, which leaves the choice of them to the program
        able = [words.fight.combatants[who] for who in attackers]
        attackers = tuple(who.id for who in yet_to_attack(able, words.fight))
    words.expect("at")
    volley = Volley(attackers, words.who().id)
    flags = Flags()
    while words:
        if words.accept("with"):
            name = _action_name(words, "the action")
            action = action_named(name, words.fight.combatants[attackers[0]], words.fight.rules)
            if not action.attack:
                raise Refusal(f"A volley is one attack roll each, and {action.name} is not one.")
            volley = replace(volley, action=action.name)
        elif words.accept("hits"):
            volley = replace(volley, hits=words.number("the number of hits", 0))
        elif words.accept("faces"):
            volley = replace(volley, faces=words.numbers("the dice"))
        elif words.accept("rolled"):
            volley = replace(volley, damage=words.numbers("the dice"))
        elif words.accept("soak"):
            volley = replace(volley, soak=words.numbers("the dice"))
        else:
            flags.take(words, "with", "hits", "faces", "rolled", "soak")
    return replace(volley, flags=flags.words, cover=flags.cover, spend=flags.spend)


def _amend(words: Words) -> Amend:
    how = one_of("amendment", words.take("how"), AMENDMENTS)
    target = words.who().id if how == "target" else None
    return Amend(how, target, words.number("which attack", 1, MAX_HITS_IN_A_STEP) if words else 0)


VERBS = (
    Verb(
        "attack TARGET [by WHO] [with ACTION] [+BONUS] [TOTAL | nat FACE | hit] [plus EXTRA] [FLAG…] "
        "[for DAMAGE | rolled N]",
        "One attack: by the acting combatant, with its first attack and the program's dice, unless told otherwise.",
        _attack,
    ),
    Verb(
        "odds TARGET [by WHO] [with ACTION] [+BONUS] [FLAG…] [for DAMAGE]", "The exact chances of that attack.", _odds
    ),
    Verb("damage WHO… DAMAGE [FLAG…]", "A hit that is already decided. `13,14,9 slashing` is three hits.", _damage),
    Verb(
        "save ABILITY DC WHO… [for DAMAGE] [half] [or CONDITION] [repeats] [FLAG…]",
        "One damage roll and a save each. `WHO:14`, `:pass`, `:fail` or `:legendary` calls a result; `:full`, `:half` "
        "or `:none` the damage. A B/X save needs no DC.",
        parse_save,
    ),
    Verb(
        "use ACTION [by WHO] [on WHO…] [plus EXTRA] [for POINTS] [with ACTION,ACTION…] [as CHOICE] "
        "[slot=N] [anyway] [FLAG…]",
        "Any entry of a stat block: a breath, a spell, or a multiattack, rays or darts with a target for each. "
        "`with` picks the attacks of a multiattack.",
        _use,
    ),
    Verb(
        "cast SPELL [by WHO] [on WHO…] [as CHOICE] [slot=N] [anyway] [FLAG…]",
        "As `use`, for any bundled spell, listed or not. It takes the lowest slot that is left, unless one is chosen.",
        _cast,
    ),
    Verb("regain ACTION [by WHO]", "Gives back a use, a slot or a recharge.", _regain),
    Verb(
        "volley WHO… at TARGET [with ACTION] [faces N,N… | hits N] [rolled N,N…] [soak N,N…] [FLAG…]",
        "Many attackers against one target, as one step. Whatever is not given is rolled.",
        _volley,
    ),
    Verb(
        "amend hit | halve | miss | crit | full | target WHO [N]",
        "Lands the last attack differently, with the same dice. A miss takes only `hit` and `target`. "
        "N picks the first, second… attack of a multiattack or a volley.",
        _amend,
    ),
)

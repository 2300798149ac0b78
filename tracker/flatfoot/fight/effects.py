"""Gaining and losing conditions and other effects, and the concentration that holds some of them."""

from collections.abc import Callable
from functools import partial
from operator import eq

from msgspec import Struct
from msgspec.structs import replace

from flatfoot.fight.library import EFFECTS, Library
from flatfoot.fight.revealing import show_label
from flatfoot.fight.scene import Command, Scene
from flatfoot.fight.secrets import Secrets, concentration_secrecy, has_own_label, held_by
from flatfoot.fight.state import Fight
from flatfoot.fight.wording import counted
from flatfoot.rules.action import Edge
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.effect import EXHAUSTION, Effect, Ending, ReadyMade, Secrecy, ready_made
from flatfoot.rules.health import hp, max_hp
from flatfoot.rules.refusal import Refusal, quoted
from flatfoot.rules.saves import SAVE_NAMES

PRONE = Effect("prone", condition=True)
LAST_EXHAUSTION = 6


class Duration(Struct, frozen=True):
    """A number of rounds, or an edge of the anchor's next turn. With no anchor, each bearer is its own."""

    rounds: int = 0
    edge: Edge | None = None
    anchor: int | None = None

    def ending(self, fight: Fight, bearer: int) -> Ending | None:
        if self.rounds:
            return Ending(max(fight.round, 1) + self.rounds, fight.turn)
        if not self.edge:
            return None
        anchor = fight.combatants[bearer if self.anchor is None else self.anchor]
        has_had_its_turn = anchor.acted >= fight.round
        return Ending(fight.round + 1 if has_had_its_turn else fight.round, anchor.id, self.edge)


class Apply(Command, frozen=True):
    effect: Effect
    who: tuple[int, ...]
    duration: Duration = Duration()
    overrule: bool = False  # the GM overrules an immunity
    remember: bool = False  # the GM made it, so it is offered again

    def apply(self, scene: Scene) -> str:
        holder = self.effect.holder
        if holder is not None:
            held = scene[holder].concentration.casefold()
            if held != self.effect.label.casefold() and not (held and self.effect.condition):
                concentrate(scene, holder, self.effect.title)
        gained = [gain(scene, who, self.effect, self.duration, overrule=self.overrule) for who in self.who]
        if not any(gained):
            immune = f"{scene.names(self.who)} cannot be {self.effect.label}"
            raise Refusal(f"{immune}: immune. Add “anyway” to overrule that.")
        if self.effect.seen and not self.effect.condition:
            _show(scene, self.effect)
        if self.remember:
            # A secret stays one. That it was shown on one bearer says nothing of the next.
            seen = False if self.effect.seen is False else None
            scene.stored["effect", self.effect.label.casefold()] = replace(self.effect, holder=None, seen=seen)
        return f"{self.effect.title} on {scene.names(self.who)}"


class Clear(Command, frozen=True):
    label: str
    who: tuple[int, ...]

    def apply(self, scene: Scene) -> str:
        had_it = [self._clear(scene, scene[who]) for who in self.who]
        if not any(had_it):
            raise Refusal(f"There is no {quoted(self.label)} to clear on {scene.names(self.who)}.")
        return f"clearing {self.label}"

    def _clear(self, scene: Scene, who: Combatant) -> bool:
        label = self.label.casefold()
        if label == "surprised" and who.surprised:
            scene.change(who.id, surprised=0)
            scene.say("loses", who=who.name, label="Surprise")
        elif label == "concentration" and who.concentration:
            distract(scene, who.id)
        elif label == "prone" and _lies_prone(who.effects) and who.has("unconscious", scene.rules):
            scene.say("stays prone", who=who.name)
        else:
            return lose_effects(scene, who.id, lambda effect: effect.label.casefold() == label)
        return True


class Concentrate(Command, frozen=True):
    who: int
    label: str

    def apply(self, scene: Scene) -> str:
        concentrate(scene, self.who, self.label)
        return f"concentration on {self.label}"


def known_effects(library: Library) -> dict[str, ReadyMade]:
    """The ready-made effects and the GM's own, by case-folded label. An edited one keeps its usual duration."""
    made, own = ready_made(), library.all(EFFECTS)
    return made | {key: replace(made.get(key, ReadyMade(effect)), effect=effect) for key, effect in own.items()}


def gain(scene: Scene, who: int, effect: Effect, duration: Duration, *, overrule: bool = False) -> bool:
    bearer = scene[who]
    names = [effect.label] if effect.condition else list(effect.includes)
    if not overrule and any(name in bearer.creature.immune_conditions for name in names):
        scene.say("immune", who=bearer.name, label=effect.title)
        return False
    effect = as_given(replace(effect, ends=duration.ending(scene.fight, who)), scene.fight, scene.secrets, scene.source)
    if not effect.is_seen(on_character=bearer.character) and effect.label.casefold() not in ready_made():
        effect = replace(effect, seen=False)  # even if its bearer is made a character later
    if names == [EXHAUSTION]:
        level = effect.level or 1 + max((e.level for e in bearer.effects if e.label == EXHAUSTION), default=0)
        effect = replace(effect, level=min(level, LAST_EXHAUSTION))
    # A condition from two causes lasts as long as either does.
    if effect.condition and not effect.level:
        kept = [other for other in bearer.effects if other.plain != effect.plain]
    else:
        kept = [other for other in bearer.effects if other.label != effect.label]
    effects = (*kept, effect)
    bearer = set_effects(scene, who, with_prone(bearer, effects) if "unconscious" in names else effects, gained=True)
    _keep_secret(scene, effect)
    scene.say("gains", who=bearer.name, label=effect.title, duration=lasting(effect, scene.fight, " "))
    if effect.level == LAST_EXHAUSTION:
        scene.add("state", state="dead")
        die(scene, who)
    elif bearer.concentration and bearer.has("incapacitated", scene.rules):
        distract(scene, who)
    return True


def as_given(effect: Effect, fight: Fight, secrets: Secrets, by: int | None = None) -> Effect:
    """Return the effect with its source and its secrecy. The source is its holder, else `by`, else whoever acts."""
    effect = replace(effect, source=effect.holder or by or fight.turn)
    return replace(effect, secrecy=secrets.decide(effect, fight))


def _keep_secret(scene: Scene, effect: Effect) -> None:
    """Pass a new effect's secrecy on to its label, and to the concentration that holds it."""
    secrecy = effect.secrecy or Secrecy()
    if not effect.condition:
        _remember_label(scene, effect.label, secrecy if has_own_label(effect) else scene.secrets.named_in(effect.label))
    if effect.holder in scene.combatants and effect.seen is False:
        held = concentration_secrecy(scene[effect.holder], scene.fight)
        scene.change(effect.holder, concentration_secrecy=replace(held, secret=True))


def _remember_label(scene: Scene, label: str, secrecy: Secrecy) -> None:
    if secrecy.hides:
        scene.set(secret_labels=scene.fight.secret_labels | {label.casefold(): secrecy})


def _show(scene: Scene, effect: Effect) -> None:
    """Show its label on everyone, and on its holder unless that holds a secret too."""
    show_label(scene, effect.label)
    holder = effect.holder
    if holder is not None and all(other.seen is not False for other in held_by(holder, scene.fight)):
        held = concentration_secrecy(scene[holder], scene.fight)
        scene.change(holder, concentration_secrecy=replace(held, secret=False))


def _lies_prone(effects: tuple[Effect, ...]) -> bool:
    """Whether these hold a prone that has no end of its own, and is no secret."""
    return any(effect.label == "prone" and effect.plain == PRONE and effect.seen is None for effect in effects)


def with_prone(who: Combatant, effects: tuple[Effect, ...]) -> tuple[Effect, ...]:
    """Whoever is made unconscious falls prone, and that outlasts the cause."""
    if _lies_prone(effects) or "prone" in who.creature.immune_conditions:
        return effects
    return (*effects, PRONE)


def lose_effects(scene: Scene, who: int, ends: Callable[[Effect], bool], *, quietly: bool = False) -> bool:
    bearer = scene[who]
    ended = [effect for effect in bearer.effects if ends(effect)]
    if not ended:
        return False
    set_effects(scene, who, tuple(effect for effect in bearer.effects if effect not in ended))
    if not quietly:
        for title in dict.fromkeys(effect.title for effect in ended):
            scene.say("loses", who=bearer.name, label=title)
    return True


def set_effects(scene: Scene, who: int, effects: tuple[Effect, ...], *, gained: bool = False) -> Combatant:
    """A raised maximum brings its hit points with it. Any other change of the maximum only caps them."""
    old = scene[who]
    new = replace(old, effects=effects)
    before, after = max_hp(old, scene.rules), max_hp(new, scene.rules)
    left = hp(old, scene.rules)
    if before and after and left and before != after and not (gained and after > before):
        new = replace(new, lost=max(0, after - left))
    return scene.put(new)


def concentrate(scene: Scene, who: int, label: str) -> None:
    if not scene.rules.game.concentration:
        raise Refusal(f"{scene.rules.game.title} has no concentration.")
    if scene[who].state == "dead" or scene[who].has("incapacitated", scene.rules):
        raise Refusal(f"{scene[who].name} is incapacitated and cannot concentrate.")
    distract(scene, who)
    secrecy = scene.secrets.named_in(label) | scene.secrets.remembered(label, scene.fight)
    _remember_label(scene, label, secrecy)
    caster = scene.change(who, concentration=label, concentration_secrecy=secrecy)
    scene.say("concentrates", who=caster.name, label=label)


def distract(scene: Scene, who: int) -> None:
    """Ends its concentration, and what that held on anyone."""
    caster = scene[who]
    if not caster.concentration:
        return
    scene.change(who, concentration="", concentration_secrecy=None)
    scene.withdraw_all(lambda question: question.kind == "concentration" and question.who == who)
    scene.say("distracted", who=caster.name, label=caster.concentration)
    for bearer in [bearer for bearer in scene.combatants.values() if bearer.effects]:
        lose_effects(scene, bearer.id, lambda effect: effect.holder == who)


def expire(scene: Scene, ends: Callable[[Ending], bool]) -> None:
    """Ends the timed effects that are due, and the concentration of whoever then holds nothing."""
    due = [(c.id, e) for c in scene.combatants.values() for e in c.effects if e.ends and ends(e.ends)]
    for who, effect in due:
        lose_effects(scene, who, partial(eq, effect))
    for holder in {effect.holder for _, effect in due} & scene.combatants.keys():
        if holder and not held_by(holder, scene.fight):
            distract(scene, holder)


def die(scene: Scene, who: int) -> None:
    distract(scene, who)
    scene.change(who, state="dead", fell=scene.round, effects=(), temp=0, delaying=False)
    scene.change(who, pending={}, pending_crit=False, exposed_by=())


def rounds_left(effect: Effect, fight: Fight) -> int | None:
    if not effect.ends:
        return None
    anchor = fight.combatants.get(effect.ends.anchor or 0)
    left = effect.ends.round - max(fight.round, 1)
    if anchor and anchor.acted < fight.round:  # this round's turn is still to come
        left += 1
    return max(0, left)


def lasting(effect: Effect, fight: Fight, lead: str = "") -> str:
    """How long it has left, in words."""
    ways = []
    if effect.ends:
        anchor = fight.combatants.get(effect.ends.anchor or 0)
        left = rounds_left(effect, fight) or 0
        if anchor and left <= 1:
            ways.append(f"until the {effect.ends.edge} of {anchor.name}'s turn")
        else:
            ways.append(f"for {counted(left, 'round')}")
    if effect.save:
        dc = f" DC {effect.save.dc}" if effect.save.dc else ""
        ways.append(f"until it saves ({SAVE_NAMES.get(effect.save.ability)}{dc})")
    if holder := fight.combatants.get(effect.holder or 0):
        ways.append(f"while {holder.name} concentrates")
    return lead + ", ".join(ways) if ways else ""

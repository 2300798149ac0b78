"""Marks, steps and repairs, by a blow or by the GM's hand."""

from msgspec.structs import replace

from flatfoot.fight.scene import Command, Scene
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.refusal import Refusal
from flatfoot.rules.wear import Wear, after_steps, marked, wear_of


class Mark(Command, frozen=True):
    """Adds marks one at a time, or takes them off."""

    who: int
    marks: int = 1

    def apply(self, scene: Scene) -> str:
        old = new = scene[self.who]
        if self.marks >= 0:
            _needs_armor(old, wear_of(old, scene.rules))
        for _ in range(self.marks):
            new = marked(new, scene.rules)
        for _ in range(-self.marks):
            wear = wear_of(new, scene.rules)
            if wear.marks or wear.steps:
                new = _unmarked(new, wear)
            elif new is old:
                raise Refusal(f"{old.name}'s armor has no marks.")
        scene.say("name", who=old.name)
        wear = wear_of(scene.put(new), scene.rules)
        if new.steps != old.steps:
            _say_step(scene, wear)
        if wear.left:
            scene.add("marks", armor=wear.armor.name, marks=wear.marks, limit=wear.limit)
        return f"wear on {old.name}"


class Degrade(Command, frozen=True):
    who: int

    def apply(self, scene: Scene) -> str:
        old = scene[self.who]
        _needs_armor(old, wear_of(old, scene.rules))
        scene.say("name", who=old.name)
        _say_step(scene, wear_of(scene.change(old.id, steps=old.steps + 1), scene.rules))
        return f"a step of wear on {old.name}"


class Repair(Command, frozen=True):
    who: tuple[int, ...]

    def apply(self, scene: Scene) -> str:
        for who in self.who:
            wear = wear_of(scene[who], scene.rules)
            price = f", for {gold(wear.repair_price)}" if wear.repair_price else ""
            name = scene.change(who, marks=0, steps=0).name
            if wear.marks or wear.steps:
                scene.say("repaired", who=name, armor=wear.armor.name, price=price)
            else:
                scene.say("undamaged", who=name)
        return f"repair for {scene.names(self.who)}"


def gold(price: float) -> str:
    return f"{price:,.2f}".rstrip("0").rstrip(".") + " gp"


def full_blow(scene: Scene, who: int, *, crit: bool, missed: bool = False) -> None:
    if missed:
        scene.add("note", text="the armor turned it")
    old = scene[who]
    new = scene.put(marked(old, scene.rules, crit=crit))
    scene.count(who, marks=1, steps=new.steps - old.steps)
    wear = wear_of(new, scene.rules)
    if new.steps != old.steps:
        _say_step(scene, wear)
    elif wear.left:
        scene.add("full blow", armor=wear.armor.name, marks=wear.marks, limit=wear.limit)


def _unmarked(who: Combatant, wear: Wear) -> Combatant:
    """With one mark less. With none to take off, the last step is taken back."""
    if wear.marks and wear.left:
        return replace(who, steps=wear.steps, marks=min(wear.marks, wear.limit) - 1)
    return replace(who, steps=wear.steps - 1, marks=wear.limit - 1)


def _say_step(scene: Scene, wear: Wear) -> None:
    state = after_steps(wear, wear.steps, scene.rules) if wear.steps else "whole"
    scene.add("step", armor=wear.armor.name, state=state)


def _needs_armor(who: Combatant, wear: Wear) -> None:
    if wear.left:
        return
    if not wear.armor.name:
        raise Refusal(f"{who.name} has no armor.")
    raise Refusal(f"{who.name}'s {wear.armor.name} {'is broken' if wear.broken else 'never wears'}.")

"""Armor wear: the marks that hits leave, the steps that marks add up to, and the price of repair."""

from msgspec import Struct
from msgspec.structs import replace

from flatfoot.rules.armor.systems.registry import system_of
from flatfoot.rules.armor.worn_armor import WornArmor, armor_of
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.ruleset import RuleSet, Trigger

# What leaves a mark under each trigger: one of them, and several.
_CAUSES = {
    "full": ("full blow", "full blows"),
    "hit": ("hit", "hits"),
    "struck": ("hit or turned blow", "hits or turned blows"),
}


class Wear(Struct, frozen=True):
    armor: WornArmor
    marks: int
    limit: int
    steps: int
    most: int  # the steps that break it; 0 if it never wears

    @property
    def broken(self) -> bool:
        return 0 < self.most <= self.steps

    @property
    def left(self) -> bool:
        """Whether there is armor left to take a mark."""
        return self.steps < self.most

    @property
    def repair_price(self) -> float:
        """Half the armor's price when broken, and in proportion before that."""
        return self.armor.price / 2 * min(1, (self.steps + self.marks / self.limit) / self.most) if self.most else 0


def wear_of(who: Combatant, rules: RuleSet) -> Wear:
    armor = armor_of(who, rules)
    limits = (1, rules.limit_light, rules.limit_medium, rules.limit_heavy, rules.limit_thick)
    limit = who.creature.overrides.limit or limits[armor.rung]
    most = max(0, system_of(rules).most_steps(armor)) if armor.wears else 0
    return Wear(armor, who.marks if most else 0, limit, min(who.steps, most), most)


def triggers(rules: RuleSet) -> tuple[Trigger, ...]:
    """Return the triggers that differ under these rules. Armor turns a miss only where a touch AC lies below the AC."""
    if rules.touch and system_of(rules).armor_deflects:
        return "full", "hit", "struck"
    return "full", "hit"


def trigger_in_force(rules: RuleSet) -> Trigger:
    """Return the rules' trigger, or `hit` where `struck` comes to the same."""
    return rules.wear_trigger if rules.wear_trigger in triggers(rules) else "hit"


def marked(who: Combatant, rules: RuleSet, *, crit: bool = False) -> Combatant:
    """Return the combatant after one hit that marks its armor."""
    wear = wear_of(who, rules)
    if not wear.left:
        return who
    if crit and rules.wear_crit:
        return replace(who, steps=who.steps + 1)
    if who.marks + 1 >= wear.limit:
        return replace(who, marks=0, steps=who.steps + 1)
    return replace(who, marks=who.marks + 1)


def after_steps(wear: Wear, steps: int, rules: RuleSet) -> str:
    """Return the armor's state after this many steps of wear, in a word or two."""
    return "broken" if steps >= wear.most else system_of(rules).wear_text(wear.armor, steps, rules)


def next_step_text(wear: Wear, rules: RuleSet) -> str:
    """Return a sentence that says what the next step of wear takes and costs."""
    name = wear.armor.name
    if not name:
        return "No armor."
    if wear.broken:
        return f"The {name} is broken."
    if not wear.left:
        return f"{name.capitalize()} never wears."
    marks_left = max(1, wear.limit - wear.marks)
    one, several = _CAUSES[trigger_in_force(rules)] if rules.wear else ("mark", "marks")
    lead = f"One {one} leaves" if marks_left == 1 else f"{marks_left} {several} leave"
    state = after_steps(wear, wear.steps + 1, rules)
    if not state[0].isalpha():  # a die or a penalty
        state = f"at {state}"
    return f"{lead} the {name} {state}."

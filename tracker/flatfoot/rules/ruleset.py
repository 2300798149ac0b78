"""A rule set: one game, one armor system and independent switches. The defaults are the `house` preset."""

from typing import Annotated, Literal

from msgspec import Meta, field
from msgspec.structs import replace

from flatfoot.rules.creatures.gear import Armor, Category, Weapon
from flatfoot.rules.editions import EDITIONS, Edition
from flatfoot.rules.features.rule import NamedRules
from flatfoot.rules.record import Record

Small = Annotated[int, Meta(ge=0, le=100)]
Limit = Annotated[int, Meta(ge=1, le=100)]
Formula = Literal["max+roll", "double-dice", "double-total", "max", "none"]
Trigger = Literal["full", "hit", "struck"]


class RuleSet(Record, frozen=True, rename="kebab"):
    game_key: Literal["2014", "2024", "bx"] = field(default="2014", name="game")
    system: str = "ac"
    crit: Formula = "max+roll"
    crit_range: Annotated[int, Meta(ge=2, le=20)] = 20
    flat_footed: bool = True
    surprise_ends: Literal["round", "turn"] = "round"
    touch: bool = True
    size: bool = True
    light_cap: Small | Literal["off"] = 5
    initiative: Literal["individual", "group", "side", "reroll"] = "individual"
    ac_display: Literal["ascending", "descending"] = "ascending"
    difficulty: Literal["game", "2014", "2024"] = "game"

    wear: bool = True
    wear_trigger: Trigger = "full"
    wear_crit: bool = False
    limit_light: Limit = 4
    limit_medium: Limit = 6
    limit_heavy: Limit = 8
    limit_thick: Limit = 12

    add_proficiency: bool = False
    damage_advantage: bool = False
    attrition: Literal["off", "extra-die", "combined"] = "off"

    shield_soak: bool = False
    bulky: bool = False
    competency: bool = False
    weapon_vs_armor: bool = False
    good_against: dict[str, Category] = field(default_factory=lambda: {"war pick": "heavy"})
    firearms: Literal["normal", "one-step", "two-steps", "ignore"] = "normal"
    ladder: Literal["standard", "odnd", "small", "minus-one"] = "standard"
    coverage: bool = False
    hit_die_damage: bool = False

    save_light: Small = 18
    save_medium: Small = 13
    save_heavy: Small = 10
    dr_light: Small = 1
    dr_medium: Small = 2
    dr_heavy: Small = 3
    factor_none: Small = 0
    factor_light: Small = 2
    factor_medium: Small = 4
    factor_heavy: Small = 5

    # What the GM has written. These are no options.
    house_rules: tuple[NamedRules, ...] = ()  # that everyone holds
    armors: dict[str, Armor] = {}
    weapons: dict[str, Weapon] = {}

    @property
    def own_count(self) -> int:
        return len(self.house_rules) + len(self.armors) + len(self.weapons)

    def with_own_of(self, other: "RuleSet") -> "RuleSet":
        """Return these options with the rules, armors and weapons that the GM has written in another set."""
        return replace(self, house_rules=other.house_rules, armors=other.armors, weapons=other.weapons)

    @property
    def game(self) -> Edition:
        return EDITIONS[self.game_key]

    @property
    def surprise_ends_with_round(self) -> bool:
        return self.surprise_ends == "round" and self.game.surprise_costs_turn

    @property
    def descending(self) -> bool:
        """Whether defenses and attack bonuses are shown as descending AC and THAC0."""
        return self.ac_display == "descending" and self.game.has_thac0

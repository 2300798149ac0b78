"""A rule set in words, for the editor, the help sheet and the players' handout."""

from flatfoot.rules.armor.systems.registry import SYSTEMS
from flatfoot.rules.armor.worn_armor import SIZE_MODIFIERS
from flatfoot.rules.editions import EDITIONS, flip_ac
from flatfoot.rules.rule_options import applies, choices, options, value_in_force, value_text
from flatfoot.rules.ruleset import RuleSet
from flatfoot.views.own_rules.own_items import items_of
from flatfoot.views.own_rules.plain_sentences import signed_text

# Keys that share a prefix are one table: its title and its sentence.
TABLES = {
    "limit": ("Marks per step", "Armor drops a step at this many marks; thick is natural armor of +8 or more."),
    "save": ("Damage saves", "Armor stops all physical damage on a d20 of at least this."),
    "dr": ("Flat DR", "Armor takes this much off physical damage."),
    "factor": ("Armor factors", "The damage dice must show more than this to penetrate."),
}

_GM_ONLY = ("difficulty",)  # settings of Prep, which change nothing in a fight

# Each choice's name, and what it means where the option's own sentence lists several.
_CHOICES = {
    "game": {
        "2014": ("", "Characters at 0 hit points make death saves, and the surprised lose their turn."),
        "2024": ("", "Characters at 0 hit points make death saves; the surprised roll initiative with disadvantage."),
        "bx": ("", "Characters die at 0 hit points, there are five saves, and monsters check morale."),
    },
    "system": {key: (system.title, system.description) for key, system in SYSTEMS.items()},
    "crit": {
        "max+roll": ("Maximum + roll", "Take the dice at their maximum and roll them too: 2d6+3 becomes 12+2d6+3."),
        "double-dice": ("Double the dice", "Roll twice the dice: 2d6+3 becomes 4d6+3."),
        "double-total": ("Double the total", "Roll the damage and double it, modifier included."),
        "max": ("Maximum", "Take the dice at their maximum: 2d6+3 becomes 15."),
        "none": ("None", "A natural 20 always hits, for ordinary damage."),
    },
    "surprise-ends": {
        "round": ("With the round", "Surprise lasts until the round ends."),
        "turn": ("At the next turn", "Surprise lasts until the combatant's next turn begins."),
    },
    "initiative": {
        "individual": ("Each rolls", "Each combatant rolls once for the fight."),
        "group": ("Copies share", "Each combatant rolls once for the fight, and copies of a monster share a roll."),
        "reroll": ("Every round", "Each combatant rolls again as each round begins."),
        "side": ("By side", "Each side rolls a d6 every round, and tied sides act at once."),
    },
    "ac-display": {
        "ascending": ("Ascending", "Higher defenses are better, and attacks add a bonus."),
        "descending": ("Descending", "Lower defenses are better, and attacks use THAC0."),
    },
    "difficulty": {
        "game": ("As the game does", "Prep rates an encounter by the method of the game that you play."),
        "2014": ("2014 thresholds", "Prep rates an encounter from Easy to Deadly, with more weight for more monsters."),
        "2024": ("2024 budget", "Prep rates an encounter Low, Moderate or High, by its plain XP."),
    },
    "wear-trigger": {
        "full": ("Full-damage hits", "A hit marks armor when its physical dice reach their normal maximum."),
        "hit": ("Every hit", "Every hit with physical damage marks armor, unless it passes the armor by."),
        "struck": (
            "Hits and near misses",
            "Every physical hit marks armor, and so does a miss that reaches touch AC, unless it is a natural 1.",
        ),
    },
    "attrition": {
        "extra-die": ("Extra die", "After a weapon hit, weapon attacks on that target roll an extra die for a round."),
        "combined": ("Combined", "A turn's hits on one target are added up before they are divided."),
    },
    "firearms": {
        "one-step": ("One step", "A firearm lowers the soak die by one step."),
        "two-steps": ("Two steps", "A firearm lowers the soak die by two steps."),
        "ignore": ("Ignore armor", "A firearm meets no soak and leaves no mark."),
    },
    "ladder": {
        "standard": ("d4, d6, d8", "Light armor soaks a d4, medium a d6 and heavy a d8."),
        "odnd": ("OD&D", "Light armor soaks the lower of 2d6, medium a d6 and heavy the higher of 2d6."),
        "small": ("d2, d3, d4", "Light armor soaks a d2, medium a d3 and heavy a d4."),
        "minus-one": ("Each die − 1", "Light armor soaks d4−1, medium d6−1 and heavy d8−1."),
    },
}


def choice_name(key: str, value: str) -> str:
    if key in ("game", "system"):
        return EDITIONS[value].title if key == "game" else SYSTEMS[value].title
    if key == "crit-range":
        return "20 only" if value == "20" else f"{value} to 20"
    return _CHOICES.get(key, {}).get(value, (value.capitalize(),))[0]


def sentence(key: str, rules: RuleSet) -> str:
    """Return what the option means as it is set."""
    return _CHOICES.get(key, {}).get(value_in_force(rules, key), ("", options()[key].sentence))[1]


def sentences(key: str) -> list[str]:
    """Return everything that `sentence` can say of the option."""
    said = [text for _, text in _CHOICES.get(key, {}).values()]
    return said if said and len(said) == len(choices(key)) else [*said, options()[key].sentence]


def table_of(key: str) -> str:
    prefix = key.partition("-")[0]
    return prefix if prefix in TABLES else ""


def table_keys(table: str) -> list[str]:
    return [key for key in options() if table_of(key) == table]


def rules_in_force(rules: RuleSet) -> list[tuple[str, str]]:
    return [*options_in_force(rules), *own_rules_in_force(rules)]


def own_rules_in_force(rules: RuleSet) -> list[tuple[str, str]]:
    return [(own.title, own.sentence(rules)) for own in items_of(rules)]


def options_in_force(rules: RuleSet) -> list[tuple[str, str]]:
    """Return a title and a sentence for each option in play, leaving out those that are off or mean nothing here."""
    said, formulas = {}, _formulas(rules)
    for key, option in options().items():
        value = value_in_force(rules, key)
        idle = value in ("off", "normal") or (key, value) in (("good-against", "none"), ("crit-range", "20"))
        if idle or key in _GM_ONLY or not applies(key, rules):
            continue
        if table := table_of(key):
            cells = (f"{other.partition('-')[2]} {value_text(rules, other)}" for other in table_keys(table))
            said[f"{TABLES[table][0]}: {', '.join(cells)}"] = TABLES[table][1]
        elif key == "good-against":
            pairs = (f"{weapon} against {category}" for weapon, category in rules.good_against.items())
            said[option.title] = f"{', '.join(pairs).capitalize()}."
        else:
            title = option.title if value == "on" else f"{option.title}: {choice_name(key, value)}"
            said[title] = f"{sentence(key, rules)} {formulas.get(key, '')}".strip()
    return list(said.items())


def _formulas(rules: RuleSet) -> dict[str, str]:
    """Return the numbers behind the options' sentences."""
    formulas = SYSTEMS[rules.system].formulas(rules)
    sizes = ", ".join(f"{size} {signed_text(bonus)}" for size, bonus in SIZE_MODIFIERS.items() if bonus)
    formulas["size"] = f"{sizes.capitalize()}."
    formulas["wear"] += " Repairs cost half the armor's price when it is broken, and in proportion before that."
    if rules.descending:
        formulas["ac-display"] = f"A defense is {flip_ac(0)} less what its formula gives."
    return formulas

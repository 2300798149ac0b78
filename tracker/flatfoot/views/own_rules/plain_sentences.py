"""Rules, armors and weapons read back as plain sentences."""

from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from flatfoot.phrases import coins, counted
from flatfoot.rules.creatures.gear import Armor, Weapon
from flatfoot.rules.editions import flip_ac
from flatfoot.rules.features.rule import NamedRules, Rule
from flatfoot.rules.own_rules.what_is_known import DAMAGE_TYPES
from flatfoot.rules.ruleset import RuleSet
from flatfoot.views.own_rules.rule_draft import Condition, Conditions, conditions_of, draft_of
from flatfoot.views.own_rules.vocabulary import Plain, default_of, fields_of, pieces_of, template_of, words

EVERYONE, BEARER = "a combatant", "the bearer"
DURATIONS = ("seconds", "immunizes")  # keys
NESTED = ("fail", "pass", "then", "else")  # keys that hold outcomes
_QUOTED = ("text", "note", "label")
_ALL_OF = ("conditions", "types", "labels")  # of any other list, one will do
_UNITS = {"day": 86_400, "hour": 3600, "minute": 60, "round": 6, "second": 1}
_WHOSE_MOMENT = {"ally": "that ally", "enemy": "that enemy", "anyone": "that one", "source": "that one"}


class Voice(Struct, frozen=True):
    """What one rule's sentence calls its two combatants, and what its moment is about."""

    me: str
    other: str
    thing: str

    def filled(self, template: str, **more: str) -> str:
        """Return a template with these names in it. A bare {} takes `value`."""
        names = {"me": self.me, "other": self.other, "thing": self.thing, **more}
        return "".join(text + ("" if key is None else names[key or "value"]) for text, key in pieces_of(template))


def voice_of(rule: Plain, holder: str) -> Voice:
    """Return the voice for a rule's draft. `holder` is a creature's name, EVERYONE or BEARER."""
    moment, partner = words().moment(rule["when"]), rule.get("each") or rule.get("of", "self")
    me = "it" if partner == "self" else "the combatant" if holder == EVERYONE else holder
    return Voice(me, _WHOSE_MOMENT.get(partner, moment.other), moment.thing)


def named_sentences(named: NamedRules, holder: str = EVERYONE) -> str:
    return " ".join(filter(None, (*(rule_sentence(rule, holder) for rule in named.rules), named.text.strip())))


def written_sentences(rules: tuple[Rule, ...]) -> str:
    """Return a creature's rules as its stat block has them."""
    return named_sentences(NamedRules("", rules), "this creature")


def rule_sentence(rule: Rule, holder: str = EVERYONE) -> str:
    text = _rule_text(draft_of(rule), holder)
    return f"{text[0].upper()}{text[1:]}."


def armor_sentence(armor: Armor, rules: RuleSet) -> str:
    ac, metal = 10 + armor.bonus, " metal" if armor.metal else ""
    dex = {"light": " + Dex", "medium": " + Dex (at most +2)"}.get(armor.category, "")
    numbers = f"AC {flip_ac(ac) if rules.descending else ac}{dex if rules.game.family == '5e' else ''}"
    needs = f", for a Strength of {armor.strength}" if armor.strength else ""
    return f"{armor.category.capitalize()}{metal} armor: {numbers}{needs}, at {coins(armor.price)}."


def weapon_sentence(weapon: Weapon) -> str:
    traits = [*weapon.traits, *(["versatile"] if weapon.versatile else [])]
    return f"A weapon that deals {weapon.dice} {weapon.type} damage{': ' if traits else ''}{', '.join(traits)}."


def duration_text(seconds: int) -> str:
    unit, length = next((unit, length) for unit, length in _UNITS.items() if seconds % length == 0)
    return counted(seconds // length, unit)


def signed_text(amount: object) -> str:
    return str(amount).replace("-", "−") if str(amount).startswith(("-", "−", "+")) else f"+{amount}"


def choice_text(key: str, word: str, voice: Voice) -> str:
    """Return the plain words for one of a key's choices."""
    if key == "by" and voice.thing == "save" and word in ("magic", "spell", *DAMAGE_TYPES):
        return f"against {'a spell' if word == 'spell' else word}"
    worded = words().value(key, word)
    return voice.filled(worded) if worded else word


def value_text(key: str, value: Any, voice: Voice) -> str:
    if key in NESTED:
        return _outcomes_text(value, voice) or "nothing happens"
    if key == "if":
        return _test_text(value, voice) or "anything holds"
    if key == "rules":
        return "; ".join(_rule_text(rule, BEARER) for rule in value)
    if key == "next-stage":
        return _outcomes_text([{"do": "effect", **stage} for stage in value], replace(voice, other="it"))
    if key in DURATIONS:
        return duration_text(value)
    if isinstance(value, list | tuple):
        return _joined([_item_text(key, item, voice) for item in value], "and" if key in _ALL_OF else "or")
    return f"“{value}”" if key in _QUOTED else _item_text(key, value, voice)


def _item_text(key: str, item: Any, voice: Voice) -> str:
    if isinstance(item, bool):
        return words().value(key, str(item).lower()) or ("holds" if item else "does not hold")
    if isinstance(item, list | tuple):
        return " ".join(_item_text(key, part, voice) for part in item)
    if not isinstance(item, dict):
        return choice_text(key, str(item), voice)
    name = item.get("name") or item.get("label")
    if name:
        return f"{name} ({_outcomes_text(item['then'], voice)})" if item.get("then") else str(name)
    return f"({', '.join(_phrases(item, voice))})"


def condition_template(condition: Condition) -> str:
    return words().fact(condition.key) if condition.who else words().test(condition.key)


def condition_text(condition: Condition, voice: Voice) -> str:
    if condition.key in ("any", "all"):
        parts = [_test_text(conditions_of(part), voice) for part in condition.value]
        return f"either {', or '.join(parts)}" if condition.key == "any" else f"both {' and '.join(parts)}"
    who, value = voice.me if condition.who == "me" else voice.other, value_text(condition.key, condition.value, voice)
    return voice.filled(condition_template(condition), who=who, value=value)


def faces_text(first: int, last: int) -> str:
    return str(first) if first == last else f"{first}–{last}"


def _rule_text(rule: Plain, holder: str) -> str:
    voice, conditions = voice_of(rule, holder), rule.get("if", Conditions())
    subject = choice_text("of", rule.get("of", "self"), replace(voice, me=holder))
    clauses = [f"when {subject} {words().moment(rule['when']).does}"]
    if rule["when"] == "always":
        clauses, voice = ["at all times"], replace(voice, me=holder)
    for lead, listed, joint in (("if", conditions.needed, "and"), ("unless", conditions.barred, "or")):
        if listed:
            clauses.append(f"{lead} {_joined([condition_text(one, voice) for one in listed], joint)}")
    limits = _phrases({key: rule[key] for key in rule if key not in ("when", "of", "if", "then")}, voice)
    return ": ".join(filter(None, (", ".join((*clauses, *limits)), _outcomes_text(rule["then"], voice))))


def _test_text(conditions: Conditions, voice: Voice) -> str:
    barred = [f"it is not so that {condition_text(one, voice)}" for one in conditions.barred]
    return _joined([*(condition_text(one, voice) for one in conditions.needed), *barred], "and")


def _outcomes_text(then: list[Plain], voice: Voice) -> str:
    return ", and ".join(_outcome_text(outcome, voice) for outcome in then)


def _outcome_text(outcome: Plain, voice: Voice) -> str:
    fields, template = fields_of(outcome["do"]), template_of(outcome)
    placed = [key for _, key in pieces_of(template) if key in fields]
    values = {key: outcome.get(key, default_of(fields[key])) for key in placed}
    texts = {key: value_text(key, value, voice) for key, value in values.items() if key != "rows"}
    if words().outcome(outcome["do"]).signed:
        texts |= {key: signed_text(values[key]) for key in ("dice", "amount") if key in values}
    if rows := outcome.get("rows"):
        texts["rows"] = f"d{rows[-1]['up-to']}"
        return f"{voice.filled(template, **texts)} ({_rows_text(outcome, voice)})"
    rest = {key: value for key, value in outcome.items() if key not in (*placed, "do", "on")}
    nested = _phrases({key: rest.pop(key) for key in NESTED if key in rest}, voice)
    text = ", ".join((voice.filled(template, **texts), *_phrases(rest, voice)))
    return f"{text} ({'; '.join(nested)})" if nested else text


def _rows_text(table: Plain, voice: Voice) -> str:
    """A row's note is its entry, so it stands alone."""
    entries, first = [], 1
    for row in table["rows"]:
        said = [one["text"] if one["do"] == "note" else _outcome_text(one, voice) for one in row.get("then", ())]
        entries.append(f"{faces_text(first, row['up-to'])}: {', and '.join(said)}")
        first = row["up-to"] + 1
    return "; ".join(entries)


def _phrases(keys: Plain, voice: Voice) -> list[str]:
    return [voice.filled(words().phrase(key), value=value_text(key, value, voice)) for key, value in keys.items()]


def _joined(texts: list[str], joint: str) -> str:
    return f"{', '.join(texts[:-1])} {joint} {texts[-1]}" if len(texts) > 1 else "".join(texts)

"""Rules read back as sentences, and the editor's lists, which come from the record's types."""

import pytest
from msgspec import inspect

from flatfoot.bestiary import catalog
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.effect import ready_made
from flatfoot.rules.features.rule import MOMENTS, WITHOUT_CHANGES, NamedRules
from flatfoot.rules.own_rules.checks import check_named
from flatfoot.rules.own_rules.examples import examples
from flatfoot.rules.own_rules.what_is_known import moments_for
from flatfoot.rules.refusal import Refusal
from flatfoot.rules.rule_options import presets
from flatfoot.rules.ruleset import RuleSet
from flatfoot.views.own_rules.offers import Offers
from flatfoot.views.own_rules.own_items import example_items
from flatfoot.views.own_rules.plain_sentences import EVERYONE, named_sentences, rule_sentence
from flatfoot.views.own_rules.rule_draft import Conditions, draft_of, named_rules_of
from flatfoot.views.own_rules.rule_trial import Trial
from flatfoot.views.own_rules.vocabulary import fields_of, outcome_types, words
from flatfoot.views.styled_text import plain
from playing import Table

EXAMPLES = {named.name: named for named in (*examples().everyone, *examples().creature)}


def test_each_wording_is_of_a_word_of_the_record():
    said = words()
    assert set(said.moments) <= set(MOMENTS)
    assert set(said.outcomes) <= set(outcome_types())
    assert set(said.facts) <= set(fields_of("facts"))
    assert set(said.tests) <= set(fields_of("test"))


def test_a_word_with_no_wording_is_read_back_as_it_is_spelled(monkeypatch):
    for part, word in (("moments", "turn-start"), ("facts", "hurt"), ("tests", "first-round"), ("outcomes", "heal")):
        monkeypatch.delitem(getattr(words(), part), word)
    test = {"me": {"hurt": True}, "first-round": True}
    rule = {"when": "turn-start", "if": test, "then": [{"do": "heal", "dice": "5", "on": "me"}]}
    assert named_sentences(named_rules_of({"name": "Mine", "rules": [rule]})) == (
        "When a combatant comes to “turn start”, if for it, “hurt” holds and “first round” holds: "
        "“heal” follows for it, “dice” 5."
    )


@pytest.mark.parametrize(
    ("name", "holder", "sentence"),
    [
        (
            "Flanking",
            EVERYONE,
            "When a combatant attacks, if the attack is in melee and an ally is next to the target: the roll gets +2.",
        ),
        (
            "Regeneration",
            "{Boss}",
            "When {Boss} starts its turn, if it is hurt, unless it is at 0 hit points or it took fire "
            "damage since its last turn began: it regains 10 hit points.",
        ),
        (
            "Knockdown",
            "Ogre",
            "When Ogre hits, if the attack is in melee: the target makes a DC 13 Strength save "
            "(on a failure, the target is prone).",
        ),
        (
            "Fumble table",
            EVERYONE,
            "When a combatant misses, if the attack is a natural 1: roll a d6 for it "
            "(1–3: Only a miss; 4–5: The weapon is dropped; 6: it is prone).",
        ),
    ],
)
def test_a_rule_reads_back(name, holder, sentence):
    assert named_sentences(EXAMPLES[name], holder) == sentence


def test_gear_reads_back():
    assert [(own.title, own.sentence(RuleSet())) for own in example_items()[-2:]] == [
        ("Brigandine", "Medium metal armor: AC 14 + Dex (at most +2), at 150 gp."),
        ("Falchion", "A weapon that deals 2d4 slashing damage: two-handed."),
    ]


def test_every_bundled_rule_reads_back_and_survives_the_editor():
    creatures = (catalog.load(entry) for entry in catalog.entries()[::5])
    rules = [rule for creature in creatures for action in creature.actions for rule in action.rules]
    rules += [rule for made in ready_made().values() for rule in made.effect.rules]
    assert len(rules) > 100
    for rule in rules:
        sentence = rule_sentence(rule, "It")
        assert not set("{[") & set(sentence)
        assert "None" not in sentence
        (again,) = named_rules_of(draft_of(NamedRules("Any", (rule,)))).rules
        assert sorted(rule_sentence(again, "It")) == sorted(sentence)


@pytest.mark.parametrize("preset", ["house", "bx"])
def test_whatever_the_editor_offers_is_refused_with_a_reason_or_plays(preset):
    table = Table(f"rules {preset}; new Ann pc hp=30 dex=12 armor=plate attack=longsword; add ogre")
    ann, ogre = (Combatant(who.id, who.creature, who.side) for who in map(table.who, ("ann", "ogre")))
    rules, played = presets()[preset].rules, 0
    for when in moments_for("trait"):
        rule = {"when": when, "then": [], "if": Conditions()}
        for _, outcome in Offers(rule, "trait", "Ann", rules).outcomes(nested=False):
            try:
                named = named_rules_of({"name": "Mine", "rules": [rule | {"then": [outcome]}]})
                check_named(named, "trait", rules)
            except Refusal as refusal:
                assert any(hint in str(refusal) for hint in ("yet", "gap", "missing", "by choice", "by then"))
                continue
            played += bool(Trial(ann, ogre, rules).log_of(named))
    assert played > 200


def test_each_offered_condition_can_hold():
    for when in set(moments_for("effect")) - {"given-temp", *WITHOUT_CHANGES}:
        rule = {"when": when, "then": [{"do": "temp", "dice": "1", "on": "me"}]}
        offers = Offers(rule, "effect", "It", RuleSet())
        for who in ("", "me", "other")[: 2 + offers.has_other]:
            for condition in offers.conditions(who):
                field = fields_of("facts" if who else "test")[condition.key]
                if isinstance(field.type, inspect.VarTupleType):
                    condition.value = condition.value or ["any text"]
                named = named_rules_of({"name": "Mine", "rules": [rule | {"if": Conditions([condition])}]})
                assert check_named(named, "effect", RuleSet()) is None


def test_the_trial_shows_a_rule_at_work():
    table = Table("rules 5e-2014; new Ann pc hp=30 ac=15; add ogre")
    trial = Trial(table.who("ogre"), table.who("ann"), table.fight.rules)
    logs = {name: " ".join(map(plain, trial.log_of(named))) for name, named in EXAMPLES.items()}
    assert "Flanking: +2" in logs["Flanking"]
    assert "Crit table, 1d6 shows" in logs["Crit table"]
    assert "heals 10" in logs["Regeneration"]

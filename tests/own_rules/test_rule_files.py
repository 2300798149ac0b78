"""Rule files that hold the GM's own rules, and what they refuse."""

import pytest

from flatfoot.exchange.rule_files import from_toml, read_rules, to_toml
from flatfoot.rules.features.rule import MOMENTS, NamedRules
from flatfoot.rules.own_rules.checks import check_named
from flatfoot.rules.own_rules.examples import examples
from flatfoot.rules.own_rules.what_is_known import KNOWN
from flatfoot.rules.refusal import Refusal
from flatfoot.rules.ruleset import RuleSet

BONUS = '[{ do = "bonus", dice = "2" }]'
NOTE = '[{ do = "note", text = "Ow" }]'
ALL = RuleSet(crit_range=19, house_rules=examples().everyone, armors=examples().armors, weapons=examples().weapons)


def file_with(when, then, test="{}", more=""):
    return f'[[house-rules]]\nname = "Mine"\nrules = [{{ when = "{when}", if = {test}, then = {then}{more} }}]\n'


def table(*rows):
    cells = ", ".join(f"{{ up-to = {face}, then = {then} }}" for face, then in rows)
    return file_with("hit", f'[{{ do = "table", rows = [{cells}] }}]')


def test_a_file_holds_all_that_the_gm_wrote(tmp_path):
    odd = NamedRules("½ … “odd”", text='{x} <b> """ \\ ```\n__import__("os")')
    for rules in (ALL, RuleSet(house_rules=(odd,))):
        (tmp_path / "Mine.toml").write_text(to_toml(rules), "utf-8")
        assert read_rules(tmp_path / "Mine.toml") == rules


def test_every_moment_says_what_it_knows():
    assert set(KNOWN) == set(MOMENTS)


def test_the_examples_for_creatures_are_sound():
    for named in examples().creature:
        assert check_named(named, "trait", RuleSet()) is None


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (file_with("attack", BONUS, '{ by = ["crit"] }'), "“Mine”: This rule can never fire: “crit” is not yet known"),
        (file_with("attack", BONUS, '{ by = ["fire"] }'), "“fire” never holds"),
        (file_with("attack", BONUS, '{ by = ["melee"], not = { by = ["melee", "spell"] } }'), "so and not so"),
        (file_with("attack", BONUS, "{ not = {} }"), "so and not so"),
        (file_with("attack", BONUS, '{ by = ["melee"], all = [{ by = ["ranged"] }] }'), "no attack is both"),
        (file_with("attack", BONUS, "{ me = { hp-above = 9, hp-at-most = 9 } }"), "that many hit points"),
        (file_with("attack", BONUS, "{ other = { able = true, dead = true } }"), "nobody is both"),
        (file_with("attack", BONUS, '{ me = { took = ["cold"] } }'), "start and the end of its turn"),
        (file_with("attack", BONUS, '{ ability = ["dex"] }'), "“ability” never holds"),
        (file_with("attack", BONUS, more=", optional = true"), "nobody is asked"),
        (file_with("attack", BONUS, more=', of = "source"'), "only an effect has a source"),
        (file_with("attack", '[{ do = "verdict", result = "fail" }]'), "The choices are: pass, miss"),
        (file_with("damaged", NOTE, "{ at-least = 10, at-most = 5 }"), "no amount"),
        (file_with("turn-start", NOTE), "nobody else"),
        (file_with("turn-start", BONUS), "means nothing"),
        (file_with("use", NOTE), "never comes"),
        (file_with("hit", "[]"), "Nothing follows"),
        (table((2, NOTE), (5, "[]"), (6, NOTE)), "gap: it has no entry for 3–5"),
        (table((4, NOTE), (3, NOTE)), "can never come up"),
        (table((5000, NOTE)), "from 1 to 1,000"),
        (file_with("atack", BONUS), "Did you mean “attack”.* The choices are: .*always"),
        (file_with("hit", '[{ do = "python", code = "1" }]'), "no word “python”.* The choices are: advantage"),
        (file_with("hit", '[{ do = "effect", conditions = ["prown"] }]'), "“prone”.* The choices are: blinded"),
        (file_with("always", '[{ do = "resist", types = ["ice"] }]'), "no damage type “ice”.* The choices are"),
        (file_with("attack", '[{ do = "bonus", dice = "__import__(1)" }]'), "“Mine”"),
        (file_with("attack", BONUS) * 2, "two rules called"),
        ('[[house-rules]]\nname = "Empty"', "says nothing"),
        ("house-rules = 3", "stands under"),
        ("house-rules = [3]", "cannot be read"),
        ("[armor.brigandine]\nbonus = 4", "Did you mean “armors”"),
        ('[armors.plate]\ncategory = "heavy"\nbonus = 9', "The book has an armor called plate"),
        ('[armors.foil]\ncategory = "flimsy"\nbonus = 1', "The choices are: .*heavy"),
        ('[armors.foil]\ncategory = "light"\nbonus = 900', "from 11 to 30"),
        ('[weapons.flail2]\ndice = "7"\ntype = "slashing"', "damage is dice"),
        ('[weapons.katana]\ndice = "1d8"\ntype = "sharp"', "no damage type"),
        ("crit-range = 1", "from 2 to 20"),
    ],
)
def test_a_refusal_gives_its_reason(text, reason):
    with pytest.raises(Refusal, match=reason):
        from_toml(text)


def test_a_file_holds_at_most_500_rules():
    texts = [file_with("attack", BONUS).replace("Mine", f"Rule {n}") for n in range(501)]
    assert len(from_toml("".join(texts[:500])).house_rules) == 500
    with pytest.raises(Refusal, match="at most 500"):
        from_toml("".join(texts))

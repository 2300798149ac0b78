import pytest

from flatfoot.rules.refusal import Refusal
from playing import Table


@pytest.mark.parametrize("text", ["fighter:5,rogue:2", '"Fighter 5 / Rogue 2"', "fighter5,rogue2 level=7"])
def test_several_classes_add_up_to_the_level(text):
    creature = Table(f"new Ann pc class={text}").who("Ann").creature
    assert (creature.class_name, creature.level) == ("fighter", 7)
    assert creature.class_levels == {"fighter": 5, "rogue": 2}


def test_one_class_again_keeps_the_level():
    table = Table("new Ann pc class=fighter:5,rogue:2; set Ann class=magic-user")
    assert table.who("Ann").creature.class_levels == {"magic-user": 7}


@pytest.mark.parametrize(
    ("facts", "cause"),
    [
        ("class=fighter,rogue", "need a level each"),
        ("class=fighter:5,fighter:2", "given twice"),
        ("class=figter:5", "Did you mean “fighter”"),
        ("class=fighter:0", "from 1 to 100"),
        ("class=fighter:x", "whole number"),
        ("level=9 class=fighter:5,rogue:2", "add up to level 7"),
        ("crit-range=1", "from 2 to 20"),
    ],
)
def test_bad_classes_are_refused_with_the_cause(facts, cause):
    with pytest.raises(Refusal, match=cause):
        Table(f"new Ann pc {facts}")

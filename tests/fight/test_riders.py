"""What comes of a hit beyond its damage and conditions: a drained maximum, or a reminder."""

import pytest

from flatfoot.bestiary import catalog
from flatfoot.bestiary.played.sentence_states import yours_in_creature
from flatfoot.exchange.import_files import read_text
from flatfoot.exchange.import_plan import plan
from flatfoot.fight.effects.durations import duration_text
from flatfoot.fight.questions import question_text
from flatfoot.views.player_view import player_view
from playing import Table

WIGHT = "new Wizard pc hp=30; add wight; "
DRAIN = 'attack Wizard by Wight with "life drain" hit for {}; '


def health(table):
    return table["Wizard"]["hp"], table["Wizard"]["max_hp"]


def asked(table):
    return question_text(table.fight.questions[0], table.fight)


def test_a_drain_adds_up_until_a_long_rest():
    table = Table(WIGHT + DRAIN.format(6))
    assert asked(table).text.endswith("DC 13, or 6 off the hit point maximum (Life Drain)")
    assert "long rest" in asked(table).detail
    assert health(table.play("answer fail")) == (24, 24)
    assert health(table.play(DRAIN.format(5) + "answer pass")) == (19, 24)
    assert health(table.play(DRAIN.format(4) + "answer fail")) == (15, 20)
    assert health(table.play("end; rest short; heal Wizard 99")) == (20, 20)
    assert health(table.play("rest long")) == (30, 30)


def test_a_drain_is_removed_or_amended():
    table = Table(WIGHT + DRAIN.format(6) + "answer fail; amend halve")
    assert health(table) == (27, 27)
    assert health(table.play("clear drained Wizard")) == (27, 30)


def test_a_drain_is_what_was_taken():
    assert health(Table(WIGHT + "set Wizard resist=necrotic; " + DRAIN.format(9) + "answer fail")) == (26, 26)
    assert health(Table("rules scaling; " + WIGHT + DRAIN.format(11) + "answer fail")) == (4, 4)


def test_a_drain_that_leaves_no_maximum_kills():
    assert Table(WIGHT + DRAIN.format(30) + "answer fail")["Wizard"]["state"] == "dead"


@pytest.mark.parametrize(
    ("script", "left", "most"),
    [
        ("add vampire; attack Wizard by Vampire with bite hit for 5 piercing + 7 necrotic", 18, 23),
        ('rules 5e-2024; add wight; dice 5 1; use "life drain" by Wight on Wizard', 23, 23),
    ],
)
def test_a_drain_with_no_save_of_its_own_follows_at_once(script, left, most):
    table = Table(f"new Wizard pc hp=30; {script}")
    assert (health(table), table.questions) == ((left, most), [])


def test_any_other_failure_leaves_the_gm_a_reminder():
    block = (
        "Bog Imp\nSmall fiend\nArmor Class 12\nHit Points 9\nActions\n"
        "Bite. Melee Weapon Attack: +4 to hit, reach 5 ft., one target. Hit: 4 (1d4 + 2) piercing damage, "
        "and the target must succeed on a DC 11 Wisdom saving throw or speak only in rhyme."
    )
    table = Table("new Wizard pc hp=30")
    table.campaign.perform(plan(read_text(block), table.fight, table.campaign.library).command(()))
    table.play("add Bog Imp; attack Wizard by Bog hit")
    assert "speak only in rhyme" in asked(table).text
    assert table.play("answer pass")["Wizard"]["effects"] == []
    assert table.play("undo; answer fail")["Wizard"]["effects"] == ["Bite: failed save"]
    assert "speak only in rhyme" in table.said[-1]
    assert player_view(table.fight).rows[0].tags == ()


def test_a_jelly_is_offered_its_split_only_as_it_becomes_bloodied():
    table = Table("rules 5e-2024; add ochre jelly; start; damage ochre 25 fire")
    assert not table.fight.questions
    assert [question.label for question in table.play("damage ochre 1 fire").fight.questions] == ["Split"]
    assert not table.play("dismiss; damage ochre 1 fire").fight.questions


@pytest.mark.parametrize("game", ["2014", "2024"])
def test_a_chain_devils_fright_says_that_it_ends_with_the_turn(game):
    table = Table(f"rules 5e-{game}; add chain devil; new Ann pc hp=9; init chain 9 Ann 5; start; near chain Ann; next")
    fight = table.play("answer Ann fail").fight
    assert [duration_text(effect, fight) for effect in fight.actor.effects] == ["until the end of its turn"]
    assert table.play("next")["Ann"]["conditions"] == []


@pytest.mark.parametrize("source", ["srd51", "srd52"])
def test_a_darkmantles_darkness_is_the_gms(source):
    assert "darkness" in " ".join(yours_in_creature(catalog.load(catalog.find("darkmantle", source)))).lower()

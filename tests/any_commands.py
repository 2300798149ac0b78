"""Random lines of the command language for a cast of combatants, for property tests."""

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

from flatfoot.rules.attack import FLAGS
from flatfoot.rules.refusal import Refusal
from flatfoot.rules.rule_options import ATTRIBUTES, bounds, choices, presets

SEEDED = settings(derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))
CAST = """
new Ann pc hp=30 class=fighter level=5 dex=14 con=14 armor=plate shield attack=longsword attacks=2 extra="Smite 2d8 radiant"
new Bo pc ac=15 class=monk
new Cy retainer hp=6 attack="Bite +2 1d4-2" dr=2/magic resist=fire
add 2 ghouls
add troll
add adult red dragon
set adult lair
add mage concealed
"""  # noqa: E501
SWITCHES = [f"{key} {value}" for key in ATTRIBUTES for value in (*choices(key), *(bounds(key) or ()))]
SLOTS = {
    "w": ["Ann", "Bo", "Cy", "ghoul1", "ghoul2", "troll", "adult", "mage", "Di"],
    "g": ["Ann", "Bo Cy", "ghouls", "party", "enemies", "troll", "Ann adult", "everyone"],
    "n": ["0", "1", "2", "7", "15", "20", "40"],
    "d": ["3", "40 fire", "2d6+3 slashing", "1d8 piercing + 2d6 radiant", "1d4-1d6", "2d8kh1", "300"],
    "f": ["", "", "", *FLAGS, "cover=2", "spend=1"],
    "r": ["", "hit", "19", "nat 20", "nat 1", "+4"],
    "c": ["prone", "stunned", "unconscious", "hidden", "exhaustion", "poisoned", "petrified"],
    "e": ["bless", "aid", "rage", '"hold person"', '"on fire"', "shield"],
    "t": ["", "for 1 round", "until start of Ann", "until end of troll", "save con 12", "by mage"],
    "a": ["multiattack", "claws", '"fire breath"', "fireball", '"tail attack"', '"magic missile"', "dagger"],
    "s": ["web", "polymorph", "banishment", "sleep", '"spirit guardians"', '"cure wounds"', '"dispel magic"'],
    "x": [
        *("hp=5", "hp=auto", "ac=17", "armor=hide", "armor=none", "natural=9", "dex=3", "pc", "ally", "enemy"),
        *("at-zero=saves", "at-zero=stable", "max=3", "soak=1d4-3", "limit=1", "name=Di", "class=wizard", "touch=1"),
        *("turned", "turned", "turned=off", "turns=2", "turns=3 turn-gap=1", "turns=1", "hp=2d6"),
    ],
}
FORMS = """
attack w by w r f | attack w r f for d | attack w by w with a r f | attack w by Ann r plus smite | attack w r rolled n
damage g d f | damage w d f | save dex n g for d half f | save breath g for d or c repeats | use a by w on g
amend halve | amend miss | amend crit | amend full | amend target w | volley g at w | volley g at w hits 1 rolled 2
heal g n | temp g n | hp w n | knockout g | kill w | revive g | deathsave w | spend w | rest long | rest short
apply c g t | effect e g t | clear c g | concentrate w Web | maintain w | answer | answer fail | dismiss | morale g
wear w n | wear w -1 | degrade w | repair g | set w x | set w x x | new Di x x | add ghoul | remove w | duplicate w
conceal w | reveal g | out w | absent w | flee g | return w | init w n | surprise g | move w after w | regain a by w
start | next | next | next | next | back | back | turn w | delay | act w | end | undo | redo | dice n | amend hit
rollhp g | retract -1 | retract -3 | revise -2 damage w d
cast s by w on g | form w wolf | form w off | summon 2 wolves by w | near w w | apart w | setting sunlight | escape w n
stabilize g | wait n rounds | wait n hours | scale w cr=2 | surrender g | left w rage 1
"""


def filled(form):
    slots = (st.sampled_from(SLOTS[word]) if word in SLOTS else st.just(word) for word in form.split())
    return st.tuples(*slots).map(" ".join)


lines = st.one_of([filled(form) for form in FORMS.strip().replace("\n", "|").split("|")])
rules = st.sampled_from([*presets()]) | st.sampled_from(SWITCHES)


def attempt(table, line):
    before = table.fight
    try:
        table.play(line)
    except Refusal as refusal:
        assert str(refusal)
        assert table.fight is before
        return False
    return True

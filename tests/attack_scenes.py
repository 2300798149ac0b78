"""Random attackers, targets, rules and rolls, for comparing the ways of entering an attack."""

from random import Random

from msgspec import Struct
from msgspec.structs import replace

from flatfoot.fight.combat.attack_commands import build_attack
from flatfoot.fight.events import AttackHit
from flatfoot.fight.rolls import ProgramDice, Roll
from flatfoot.fight.run_command import run_command
from flatfoot.rules.attack import AttackOptions, default_attack
from flatfoot.rules.combat.attack_roll import attack_roll_for

MONSTERS = ("ogre", "specter", "goblin", "wolf", "ghoul", "giant spider", "brown bear")
CHARACTERS = (
    'class=rogue level=5 dex=18 attack=rapier extra="Sneak attack 3d6"',
    'class=fighter level=9 str=18 attack="greatsword +1"',
    'class=wizard level=5 attack="Shocking grasp +7 2d8 lightning spell touch"',
)
ARMOR = ("armor=plate shield", "armor=leather", 'armor="scale mail" resist=slashing,necrotic', "armor=none dr=2")
SYSTEMS = {
    "ac": ("size off", "touch off"),
    "scaling": ("add-proficiency on", "attrition combined", "attrition extra-die", "damage-advantage on"),
    "soak": ("hit-die-damage on", "coverage on", "weapon-vs-armor on"),
    "save": ("bulky on",),
    "bypass": ("bulky on",),
    "penetration": ("factor-heavy 3",),
}
CRITS = ("max+roll", "double-dice", "double-total", "max", "none")
STATES = ("", "", "apply paralyzed Mark", "apply restrained Mark", "apply prone Mark", "apply hidden Foe")


class AttackScene(Struct):
    """`Foe` has the turn, and attacks `Mark`."""

    script: str
    flags: list[str]
    cover: int
    sneaks: bool
    random: Random

    def options(self, table):
        extras = table.who("Foe").creature.extras if self.sneaks else ()
        return AttackOptions(frozenset(self.flags), extras, self.cover)

    def words(self):
        return " ".join([*self.flags, f"cover={self.cover}", "plus sneak" if self.sneaks else ""])

    def attack(self, table, **rolls):
        foe, rules = table.who("Foe"), table.fight.rules
        return build_attack(foe, table.who("Mark").id, default_attack(foe), rules, self.options(table), **rolls)

    def rolls(self, table):
        """An attack total and a damage total that the attacker's dice can give."""
        fight, attack = table.fight, self.attack(table)
        roll = attack_roll_for(attack.attack, table.who("Foe"), table.who("Mark"), fight.rules, fight.round)
        total = self.random.randint(2, 19) + roll.bonus.modifier
        dice = roll.hit.parts[0].dice
        return total, self.random.randint(dice.lowest, dice.highest) - roll.hit.added_to_total

    def crits(self, table, total):
        step = run_command(table.fight, self.attack(table, called=Roll(total=total)), ProgramDice(0))
        return any(isinstance(event, AttackHit) and event.critical for event in step.events)


def attack_scene(seed):
    random = Random(seed)
    system = random.choice(list(SYSTEMS))
    monster = random.choice(MONSTERS)
    foe = random.choice([f'add {monster}; set "{monster}" name=Foe', f"new Foe pc hp=30 {random.choice(CHARACTERS)}"])
    script = [
        f"rules system {system}; rules {random.choice(SYSTEMS[system])}; rules crit {random.choice(CRITS)}",
        f"rules wear-trigger {random.choice(['full', 'hit', 'struck'])}",
        foe,
        f"new Mark hp=400 dex={random.randint(6, 18)} {random.choice(ARMOR)}",
        "init Foe 20 Mark 10; start" + random.choice(["", "; next; next"]),
        random.choice(STATES),
    ]
    flags = [flag for flag in ("adv", "dis", "magic", "ranged") if random.random() < 0.2]
    sneaks = "Sneak" in foe and random.random() < 0.7
    return AttackScene("; ".join(script), flags, random.choice([0, 0, 2, 5]), sneaks, random)


def outcome(fight):
    return fight.combatants, [replace(question, attack=0) for question in fight.questions]

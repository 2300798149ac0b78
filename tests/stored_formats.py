"""Writes the present format's test campaign and its list of fields: `python tests/stored_formats.py`.

Run it once for each new format version. The files of a released version are never written again.
"""

import json
from pathlib import Path

import msgspec
from msgspec import inspect

from flatfoot.fight.command import StoreRecords
from flatfoot.fight.events import Event
from flatfoot.fight.state import Fight, Squad, Wave
from flatfoot.library.day import Day
from flatfoot.library.encounter import Encounter
from flatfoot.library.shelves import CREATURES, DAYS, EFFECTS, ENCOUNTERS, RULE_SETS, SETTINGS, SHELVES, Settings
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.effect import Effect
from flatfoot.rules.ruleset import RuleSet
from flatfoot.storage.schema import FORMAT
from playing import Table

FOLDER = Path(__file__).parent / "storage" / "formats"
MUDLING = Creature("Mudling", hp=9, ac=12, xp=25)
SHELVED = {
    (CREATURES.kind, "mudling"): MUDLING,
    (ENCOUNTERS.kind, "1"): Encounter(
        "Ford", "River", "The water is waist deep.", (Squad(MUDLING, 2),), (Wave("More mud", (Squad(MUDLING, 3),), 5),)
    ),
    (DAYS.kind, "1"): Day(("1", "short rest", "1", "long rest")),
    (RULE_SETS.kind, "Friday"): RuleSet(initiative="side"),
    (EFFECTS.kind, "muddy"): Effect("Muddy"),
    (SETTINGS.kind, ""): Settings(monsters="table"),
}


def stored_fields():
    """Each stored class's fields, with their defaults as JSON and the words that they may hold."""
    found = {}

    def visit(kind):
        if isinstance(kind, inspect.StructType):
            if (name := kind.cls.__name__) not in found:
                found[name] = {}
                for field in kind.fields:
                    found[name][field.encode_name] = {**_default(field), **_words(visit(field.type))}
            return []
        if isinstance(kind, inspect.LiteralType):
            return list(kind.values)
        inner = [getattr(kind, name) for name in ("item_type", "key_type", "value_type") if hasattr(kind, name)]
        inner += [*getattr(kind, "types", ()), *getattr(kind, "item_types", ())]
        return [word for one in inner for word in visit(one)]

    roots = [Fight, *(shelf.decoder.type for shelf in SHELVES.values()), *Event.__subclasses__()]
    for root in inspect.multi_type_info(roots):
        visit(root)
    return found


def _default(field):
    if field.required:
        return {}
    value = field.default_factory() if field.default is msgspec.NODEFAULT else field.default
    return {"default": json.loads(msgspec.json.encode(value, order="deterministic"))}


def _words(words):
    return {"words": words} if words else {}


def write():
    (path := FOLDER / f"{FORMAT}.flatfoot").unlink(missing_ok=True)
    table = Table("", path)
    table.campaign.perform(StoreRecords("shelves", SHELVED))
    for line in (FOLDER / f"{FORMAT}.txt").read_text(encoding="utf-8").splitlines():
        table.play(line)
    table.campaign.store.db.execute("VACUUM")
    fields = {f"{name}.{field}": facts for name, some in stored_fields().items() for field, facts in some.items()}
    lines = ",\n".join(f"{json.dumps(key)}: {json.dumps(facts)}" for key, facts in sorted(fields.items()))
    (FOLDER / f"{FORMAT}.json").write_text(f"{{\n{lines}\n}}\n", encoding="utf-8")


if __name__ == "__main__":
    write()

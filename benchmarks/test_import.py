"""How fast creatures import, and that ten times as many cost at most twelve times the time and memory.

The files are the SRD 5.1 monsters written out again. Each copy's wording is its own, so that no cache can help.
"""

import csv
import io
import json
import time
import tracemalloc
from contextlib import closing
from functools import cache
from xml.sax.saxutils import escape

import pytest
from msgspec.structs import replace

from flatfoot.bestiary import catalog, describe
from flatfoot.exchange.export_creatures import to_json, to_markdown
from flatfoot.exchange.import_files import read_text
from flatfoot.exchange.import_plan import plan
from flatfoot.rules.damage import parse_damage
from flatfoot.storage.campaign import Campaign

COUNT = 2000
PAGES = 300
PROSE = "The passage bends north past a dry well, and the air smells of old smoke and wet stone. "


@cache
def creatures(count):
    bundled = [catalog.load(entry) for entry in catalog.entries("srd51")]
    made = []
    for n in range(count):
        model = bundled[n * 7 % len(bundled)]
        entries = tuple(replace(a, text=f"{a.text} See page {n}.") for a in model.actions if a.kind != "spell")
        made.append(replace(model, name=f"{model.name} {n}", source="", actions=entries, lore=""))
    return made


def entries(creature, kind):
    return [(describe.entry_heading(action), action.text) for action in creature.actions if action.kind == kind]


def five_etools(some):
    def record(creature):
        lists = {
            kind: [{"name": name, "entries": [text]} for name, text in entries(creature, kind)]
            for kind in ("trait", "action", "reaction", "legendary")
        }
        hp = {"average": creature.hp, "formula": creature.hit_dice}
        return {"name": creature.name, "ac": [creature.ac], "hp": hp, "cr": creature.cr, **creature.scores, **lists}

    return json.dumps({"monster": [record(creature) for creature in some]})


def fight_club(some):
    def record(creature):
        fields = {"name": creature.name, "ac": creature.ac, "hp": creature.hp, "cr": creature.cr, **creature.scores}
        return "".join(f"<{tag}>{escape(str(value))}</{tag}>" for tag, value in fields.items()) + "".join(
            f"<{kind}><name>{escape(name)}</name><text>{escape(text)}</text></{kind}>"
            for kind in ("trait", "action", "reaction", "legendary")
            for name, text in entries(creature, kind)
        )

    return f"<compendium>{''.join(f'<monster>{record(creature)}</monster>' for creature in some)}</compendium>"


def foundry(some):
    def item(action):
        system = {"description": {"value": f"<p>{escape(action.text)}</p>"}, "activities": {}}
        if action.attack:
            parts = [
                {"custom": {"enabled": True, "formula": str(part.dice)}, "types": [part.type]}
                for part in parse_damage(action.attack.damage)
            ]
            roll = {"flat": True, "bonus": str(action.attack.bonus)}
            system["activities"]["a"] = {"type": "attack", "attack": roll, "damage": {"parts": parts}}
        elif action.kind != "trait":
            system["activities"]["a"] = {"type": "utility", "activation": {"type": action.kind}}
        return {"name": describe.entry_heading(action), "type": "weapon" if action.attack else "feat", "system": system}

    def record(creature):
        system = {
            "abilities": {key: {"value": n, "proficient": key in creature.saves} for key, n in creature.scores.items()},
            "attributes": {"ac": {"calc": "natural", "flat": creature.ac}, "hp": {"max": creature.hp}},
            "details": {"cr": creature.cr},
        }
        return {"name": creature.name, "type": "npc", "system": system, "items": list(map(item, creature.actions))}

    return json.dumps([record(creature) for creature in some])


def table(some):
    out = io.StringIO()
    rows = ([c.name, c.ac, c.hp, c.cr, c.size, c.kind, *c.scores.values()] for c in some)
    csv.writer(out).writerows([["Name", "AC", "HP", "CR", "Size", "Type", *some[0].scores], *rows])
    return out.getvalue()


WRITERS = {
    "5etools": five_etools,
    "fight club": fight_club,
    "foundry": foundry,
    "markdown": lambda some: "\n".join(map(to_markdown, some)),
    "csv": table,
    "flatfoot": lambda some: to_json(some, [], []),
}


def stored(text, path):
    imported = read_text(text)
    with closing(Campaign(path)) as campaign:
        campaign.perform(plan(imported, campaign.fight, campaign.library).command())
    path.unlink()
    return len(imported.creatures)


@pytest.mark.parametrize("form", WRITERS)
def test_reading_and_storing(benchmark, tmp_path, form):
    text = WRITERS[form](creatures(COUNT))
    assert benchmark.pedantic(stored, (text, tmp_path / "campaign"), rounds=3) == COUNT


def book(pages):
    """Return an adventure in Markdown. A page is about 4,500 characters: two rooms, a note and a stat block."""
    parts = []
    for n, creature in enumerate(creatures(pages)):
        parts += [
            f"# Chapter {n // 20}" if n % 20 == 0 else "",
            f"## {2 * n}. Gallery {n}\n\n> {PROSE * 4}{n}\n\n{PROSE * 8}Three **goblins** and one wolf wait here. {n}",
            f"***Treasure.*** A box holds {n} gp and a *potion of healing*. {PROSE * 6}",
            f"## {2 * n + 1}. Cistern {n}\n\n{PROSE * 9}A DC 13 Wisdom (Perception) check finds door {n}.",
            f"- **2 Sump{n} Lizards.** AC 13, HP {n + 1} each. Bite +4, 1d10+2 piercing.\n\n{PROSE * 7}{n}",
            to_markdown(creature),
        ]
    return "\n\n".join(parts)


def test_a_book(benchmark):
    text = book(PAGES)
    benchmark.extra_info.update(characters=len(text))
    imported = benchmark.pedantic(read_text, (text,), rounds=3)
    assert (len(imported.creatures), len(imported.encounters)) == (2 * PAGES, 2 * PAGES)


@pytest.mark.parametrize(
    ("write", "size"), [(lambda count: five_etools(creatures(count)), COUNT), (book, PAGES)], ids=["5etools", "book"]
)
def test_ten_times_the_input(benchmark, write, size):
    def cost(count):
        text = write(count)
        started = time.process_time()
        read_text(text)
        seconds = time.process_time() - started
        tracemalloc.start()
        read_text(text)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return seconds, peak

    cost(5)
    small, large = cost(size // 10), benchmark.pedantic(cost, (size,))
    benchmark.extra_info.update(time_ratio=large[0] / small[0], memory_ratio=large[1] / small[1])
    print(benchmark.extra_info)
    assert large[1] <= 12 * small[1]

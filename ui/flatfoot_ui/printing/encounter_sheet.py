"""An encounter as a PDF sheet: a line for each combatant with boxes to write in, then the stat blocks."""

from html import escape

from flatfoot.encounters.difficulty import difficulty
from flatfoot.encounters.run_encounter import rehearsal
from flatfoot.fight.rolls import ProgramDice
from flatfoot.fight.roster.add_combatants import CallWave
from flatfoot.fight.run_command import run_command
from flatfoot.fight.state import Fight
from flatfoot.library.encounter import Encounter
from flatfoot.rules.armor.defenses import defense_text, defenses
from flatfoot.rules.armor.systems.registry import system_of
from flatfoot.rules.armor.wear import wear_of
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.hit_points import hp, max_hp
from flatfoot.rules.ruleset import RuleSet
from flatfoot_ui.printing.pdf_pages import pdf
from flatfoot_ui.statblock.hit_point_text import max_hp_text
from flatfoot_ui.statblock.stat_block_html import stat_block_html, style_of
from flatfoot_ui.theme.colors import LIGHT

_STYLE = f"""
p {{ white-space: pre-wrap; }}
.roster {{ border-collapse: collapse; margin-top: 6px; }}
.cell {{ border: 1px solid {LIGHT.line}; padding: 3px 5px; vertical-align: middle; }}
.group {{ color: {LIGHT.heading}; font-size: 14px; font-weight: 600; font-variant: small-caps; padding: 7px 0 1px 0; }}
"""
_SCALE = 0.85
_WIDTH = 700  # about 96 pixels an inch, so that the stat block's sizes mean what they do on a screen


def sheet_pdf(encounter: Encounter, fight: Fight) -> bytes:
    return pdf(
        sheet_html(encounter, fight), encounter.name, (_WIDTH,), _STYLE, cards=stat_blocks(encounter, fight.rules)
    )


def stat_blocks(encounter: Encounter, rules: RuleSet) -> list[str]:
    creatures = [squad.creature for squads in encounter.groups for squad in squads]
    distinct = [creature for n, creature in enumerate(creatures) if creature not in creatures[:n]]
    return [stat_block_html(Combatant(0, creature), rules, LIGHT, _SCALE) for creature in distinct]


def sheet_html(encounter: Encounter, fight: Fight) -> str:
    staged, rated = rehearsal(encounter, fight), difficulty(encounter, fight)
    everyone = [who for who in staged.combatants.values() if who.away != "absent"]
    groups = [("Party", [who.id for who in everyone if who.id < fight.next_id])]
    groups.append(("From the start", [who.id for who in everyone if who.id >= fight.next_id]))
    for wave in staged.waves:
        first, staged = staged.next_id, run_command(staged, CallWave(wave), ProgramDice()).fight
        when = f"in round {wave.round}" if wave.round else "when called"
        groups.append((f"{wave.label}, {when}", [*range(first, staged.next_id)]))
    summary = " · ".join(filter(None, [encounter.folder, rated.band.capitalize(), rated.text]))
    return (
        f'{style_of(LIGHT, _SCALE)}<body><p class="title">{escape(encounter.name)}</p>'
        f'<p class="dim">{escape(summary)}</p>'
        f'<p style="white-space: pre-wrap; font-style: italic; margin-bottom: 8px;">{escape(encounter.notes)}</p>'
        f"{_roster(groups, staged)}</body>"
    )


def _roster(groups: list[tuple[str, list[int]]], fight: Fight) -> str:
    rules = fight.rules
    worn = any(wear_of(who, rules).most and (rules.wear or who.marks or who.steps) for who in fight.combatants.values())
    names = [system_of(rules).defense_name, *["Touch"] * rules.touch, *["Flat"] * rules.flat_footed]
    names += filter(None, [system_of(rules).figure_name])
    widths = {"Init": 6, "Name": 21, " / ".join(names): 18, "Hit points": 11, "Hit points left": 19 if worn else 44}
    widths |= {"Armor wear": 25} if worn else {}
    heads = "".join(f'<td width="{width}%" class="column">{name}</td>' for name, width in widths.items())
    rows = [f"<thead><tr>{heads}</tr></thead>"]
    for title, ids in (group for group in groups if group[1]):
        rows.append(f'<tr><td colspan="{len(widths)}" class="group">{escape(title)}</td></tr>')
        for who in (fight.combatants[n] for n in ids):
            cells = ("", _name(who), _defenses(who, rules), _health(who, rules), "", _boxes(who, rules))
            line = "".join(f'<td class="cell">{cell}</td>' for cell in cells[: len(widths)])
            rows.append(f"<tr>{line}</tr>")
    return f'<table class="roster" width="100%">{"".join(rows)}</table>'


def _name(who: Combatant) -> str:
    seen = f"seen as {who.alias}" * bool(who.alias)
    notes = ("ally" * (who.side == "ally"), "concealed" * who.concealed, "surprised" * bool(who.surprised), seen)
    return f'{escape(who.name)} <i class="dim">{escape(", ".join(filter(None, notes)))}</i>'


def _defenses(who: Combatant, rules: RuleSet) -> str:
    numbers = defenses(who, rules)
    shown = [numbers.normal, *[numbers.touch] * rules.touch, *[numbers.flat] * rules.flat_footed]
    texts = [defense_text(number, rules) for number in shown]
    if system_of(rules).figure_name:
        figure = system_of(rules).figure(who, rules)
        texts.append((figure and figure.text) or "–")
    return escape(" / ".join(texts))


def _health(who: Combatant, rules: RuleSet) -> str:
    most = max_hp_text(who, rules)
    return f"{hp(who, rules)} / {most}" if most and hp(who, rules) != max_hp(who, rules) else most


def _boxes(who: Combatant, rules: RuleSet) -> str:
    wear = wear_of(who, rules)
    counts = (("marks", wear.marks, wear.limit), ("steps", wear.steps, wear.most)) if wear.most else ()
    return "<br>".join(f"{name} {'■ ' * done}{'□ ' * (most - done)}" for name, done, most in counts)

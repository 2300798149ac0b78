"""One page for the players: the table's rules, and their characters' numbers under them."""

from html import escape

from PySide6.QtGui import QImage

from flatfoot.fight.state import Fight
from flatfoot.phrases import counted
from flatfoot.rules.armor.defenses import bonus_text
from flatfoot.rules.armor.systems.registry import system_of
from flatfoot.rules.armor.wear import after_steps, next_step_text, wear_of
from flatfoot.rules.combat.listed_crit import listed_crit
from flatfoot.rules.combat.listed_damage import listed_damage
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.action import Action
from flatfoot.rules.ruleset import RuleSet
from flatfoot.views.own_rules.plain_sentences import faces_text
from flatfoot_ui.printing.pdf_pages import page_images, pdf
from flatfoot_ui.rulebook.defense_numbers import numbers
from flatfoot_ui.rulebook.rule_sentences import options_in_force, own_rules_in_force
from flatfoot_ui.theme.colors import LIGHT
from flatfoot_ui.theme.fonts import BOOK_FAMILY

_WIDTHS = tuple(range(600, 1101, 50))  # laid out wider and shrunk more, until it fits the page
_MOST_SPELL_ATTACKS = 2
_NUMBER_SHARE = 7  # percent of the width
_LINE_LENGTH = 55  # about, in a column of rules
_STYLE = f"""
.dim {{ color: {LIGHT.dim}; font-size: 11px; }}
table {{ border-collapse: collapse; }}
th {{ white-space: nowrap; vertical-align: bottom; }}
th {{ padding: 3px; border-bottom: 1px solid {LIGHT.text}; }}
.rule {{ font-family: {BOOK_FAMILY}; margin: 0 14px 6px 0; }}
.cell, .number {{ padding: 5px 3px; vertical-align: middle; border-bottom: 1px solid {LIGHT.edge}; }}
.number {{ font-size: 14px; font-weight: 700; white-space: nowrap; }}
.attacks {{ padding-left: 12px; }}
"""


def handout_html(fight: Fight, title: str, rules_name: str) -> str:
    """Return the handout as HTML. It says nothing of enemies, effects, notes or anyone concealed."""
    rules = fight.rules
    party = [
        Combatant(who.id, who.creature, who.side, nickname=who.name, marks=who.marks, steps=who.steps)
        for who in sorted(fight.combatants.values(), key=lambda who: (not who.character, who.id))
        if (who.character or (who.retainer and who.friendly)) and not who.concealed
    ]
    head = f'<p class="title">{escape(title[:1].upper() + title[1:])}</p><span class="dim">{escape(rules_name)}</span>'
    taught = _rules("How we play", options_in_force(rules)) + _rules("Our own rules", own_rules_in_force(rules))
    return f"{head}{taught}{_party(party, rules) if party else ''}"


def handout_pdf(html: str, title: str) -> bytes:
    """Return the handout as a PDF of one page. Only what is too much to stay legible runs on to more."""
    return pdf(html, title, _WIDTHS, _STYLE)


def handout_images(html: str, pixels: int, most: int) -> tuple[list[QImage], int]:
    """Return pictures of its first pages, and the number of its pages."""
    return page_images(html, _WIDTHS, _STYLE, pixels, most)


def _rules(heading: str, entries: list[tuple[str, str]]) -> str:
    """Return the entries in two columns of about one length."""
    if not entries:
        return ""
    lines = [2 + len(title + sentence) // _LINE_LENGTH for title, sentence in entries]
    half = min(range(len(entries), 0, -1), key=lambda at: max(sum(lines[:at]), sum(lines[at:])))
    said = [f'<p class="rule"><b>{escape(title)}.</b> {_with_breaks(sentence)}</p>' for title, sentence in entries]
    cells = "".join(f'<td width="50%">{"".join(column)}</td>' for column in (said[:half], said[half:]))
    return f'<p class="part">{heading}</p><table width="100%"><tr>{cells}</tr></table>'


def _with_breaks(text: str) -> str:
    return escape(text).replace("\n", "<br>")


def _party(party: list[Combatant], rules: RuleSet) -> str:
    figures = [numbers(who, rules).values() for who in party]
    headings = "".join(
        f'<th class="column" width="{_NUMBER_SHARE}%">{_stacked(number.heading)}</th>' for number in figures[0]
    )
    rows = "".join(
        f'<tr><td class="cell"><b class="book">{escape(who.name)}</b><br>'
        + f'<span class="dim">{escape(_kit(who, rules))}</span></td>'
        + "".join(f'<td class="number" align="center">{escape(number.text)}</td>' for number in own)
        + f'<td class="cell attacks">{"<br>".join(_attacks(who, rules))}</td></tr>'
        for who, own in zip(party, figures, strict=True)
    )
    unsure = any("?" in number.text for own in figures for number in own)
    note = '<p class="dim">A ? marks an estimate: give the GM the rest of your sheet.</p>' if unsure else ""
    rest = 100 - _NUMBER_SHARE * len(figures[0])
    first = f'<th class="column" align="left" width="{rest * 2 // 5}%">Name</th>'
    last = f'<th class="column attacks" align="left" width="{rest - rest * 2 // 5}%">Attacks</th>'
    return (
        '<p class="part">The characters</p><table width="100%">'
        f"<thead><tr>{first}{headings}{last}</tr></thead>{rows}</table>{note}"
    )


def _stacked(heading: str) -> str:
    """Return a heading with a word to a line. Qt garbles small capitals that start a line in lower case."""
    words = heading.replace("-", "- ").split()
    return "<br>".join(escape(word[0].upper() + word[1:]) for word in words)


def _kit(who: Combatant, rules: RuleSet) -> str:
    creature, wear = who.creature, wear_of(who, rules)
    calling = f"{(creature.class_name or '').capitalize()} {creature.level or ''}".strip()
    armor = wear.armor.name + (f" ({after_steps(wear, wear.steps, rules)})" if wear.steps else "")
    badges = system_of(rules).badges(who, rules)
    role, shield = "" if who.character else "Retainer", "shield" if creature.shield else ""
    kit = ", ".join(filter(None, (role, calling, armor, shield, *badges)))
    return f"{kit}. {next_step_text(wear, rules)}" if rules.wear and wear.left else kit


def _attacks(who: Combatant, rules: RuleSet) -> list[str]:
    """Return a line for every weapon, and for the first few spells that make an attack roll."""
    weapons = [action for action in who.creature.attacks if action.kind != "spell"]
    spells = [action for action in who.creature.attacks if action.kind == "spell"]
    lines = [_attack(action, who, rules) for action in (*weapons, *spells[:_MOST_SPELL_ATTACKS])]
    more = len(spells) - _MOST_SPELL_ATTACKS
    return [*lines, f"and {counted(more, 'more spell')}"] if more > 0 else lines


def _attack(action: Action, who: Combatant, rules: RuleSet) -> str:
    bonus, damage = bonus_text(action.attack.bonus if action.attack else 0, rules), listed_damage(action, who, rules)
    line = f"<b>{escape(action.name)}</b> {bonus}, {escape(damage)}".rstrip(", ")
    if rules.crit == "none" or not damage:
        return line
    lowest, crit = listed_crit(action, who, rules)
    faces = f"&nbsp;on&nbsp;{faces_text(lowest, 20)}" if lowest != rules.crit_range else ""
    return f"{line} · crit{faces}:&nbsp;<b>{escape(crit)}</b>"

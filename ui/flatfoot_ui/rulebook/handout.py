"""One page for the players: the table's rules, and their characters' numbers under them."""

from html import escape

from flatfoot.fight.state import Fight
from flatfoot.library.shelves import RULE_SETS
from flatfoot.rules.armor.defenses import bonus_text
from flatfoot.rules.armor.systems.registry import system_of
from flatfoot.rules.armor.wear import after_steps, wear_of
from flatfoot.rules.combat.listed_damage import listed_damage
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.rule_options import name_of
from flatfoot.rules.ruleset import RuleSet
from flatfoot_ui.printing.pdf_pages import pdf
from flatfoot_ui.rulebook.defense_numbers import numbers
from flatfoot_ui.rulebook.rule_sentences import rules_in_force
from flatfoot_ui.shell.save_file import save
from flatfoot_ui.shell.window_context import WindowContext
from flatfoot_ui.theme.colors import LIGHT
from flatfoot_ui.theme.fonts import BOOK_FAMILY

_WIDTHS = (720, 770, 830, 900, 1000, 1100)  # laid out wider and shrunk more, until it fits the page
_MOST_ATTACKS = 4
_NUMBER_SHARE = 8  # percent of the width
_STYLE = f"""
.dim {{ color: {LIGHT.dim}; font-size: 11px; }}
table {{ border-collapse: collapse; }}
th {{ white-space: nowrap; vertical-align: bottom; }}
th {{ padding: 3px; border-bottom: 1px solid {LIGHT.text}; }}
.rule {{ font-family: {BOOK_FAMILY}; padding: 4px 14px 4px 0; }}
.cell, .number {{ padding: 5px 3px; vertical-align: middle; border-bottom: 1px solid {LIGHT.edge}; }}
.number {{ font-size: 14px; font-weight: 700; white-space: nowrap; }}
"""


def handout_html(fight: Fight, title: str, rules_name: str) -> str:
    """Return the handout as HTML. It says nothing of enemies, effects, notes or anyone concealed."""
    party = [
        Combatant(who.id, who.creature, who.side, nickname=who.name, marks=who.marks, steps=who.steps)
        for _, who in sorted(fight.combatants.items())
        if who.character and not who.concealed
    ]
    head = f'<p class="title">{escape(title)}</p><span class="dim">{escape(rules_name)}</span>'
    return f'{head}<p class="part">How we play</p>{_rules(fight.rules)}{_party(party, fight.rules) if party else ""}'


def handout_pdf(html: str, title: str) -> bytes:
    """Return the handout as a PDF of one page. Only a party too large to stay legible runs on to more."""
    return pdf(html, title, _WIDTHS, _STYLE)


def save_handout(window: WindowContext) -> None:
    session, path = window.session, window.session.campaign.store.path
    title = path.stem if path else "Our table"
    html = handout_html(session.fight, title, name_of(session.rules, session.library.all(RULE_SETS)))
    save(window, "Save the players' handout", "Handout", {".pdf": lambda: handout_pdf(html, title)})


def _rules(rules: RuleSet) -> str:
    cells = [
        f'<td class="rule" width="50%"><b>{escape(title)}</b><br>{escape(sentence)}</td>'
        for title, sentence in rules_in_force(rules)
    ]
    half = (len(cells) + 1) // 2
    rows = "".join(f"<tr>{''.join(cells[n::half])}</tr>" for n in range(half))
    return f'<table width="100%">{rows}</table>'


def _party(party: list[Combatant], rules: RuleSet) -> str:
    figures = [numbers(who, rules).values() for who in party]
    headings = "".join(
        f'<th class="column" width="{_NUMBER_SHARE}%">{_stacked(number.heading)}</th>' for number in figures[0]
    )
    rows = "".join(
        f'<tr><td class="cell"><b class="book">{escape(who.name)}</b><br>'
        + f'<span class="dim">{escape(_kit(who, rules))}</span></td>'
        + "".join(f'<td class="number" align="center">{escape(number.text)}</td>' for number in own)
        + f'<td class="cell">{"<br>".join(_attacks(who, rules))}</td></tr>'
        for who, own in zip(party, figures, strict=True)
    )
    unsure = any("?" in number.text for own in figures for number in own)
    note = "A ? marks an estimate: give the GM the rest of your sheet." * unsure
    half = (100 - _NUMBER_SHARE * len(figures[0])) // 2
    first = f'<th class="column" align="left" width="{half - 5}%">Name</th>'
    last = f'<th class="column" align="left" width="{half + 5}%">Attacks</th>'
    return (
        '<p class="part">The characters</p><table width="100%">'
        f"<thead><tr>{first}{headings}{last}</tr></thead>"
        f'{rows}</table><p class="dim">{note}</p>'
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
    return ", ".join(filter(None, (calling, armor, "shield" * bool(creature.shield), *badges)))


def _attacks(who: Combatant, rules: RuleSet) -> list[str]:
    lines = []
    for action in who.creature.attacks[:_MOST_ATTACKS]:
        bonus = bonus_text(action.attack.bonus if action.attack else 0, rules)
        lines.append(f"<b>{escape(action.name)}</b> {bonus}, {escape(listed_damage(action, who, rules))}".rstrip(", "))
    more = len(who.creature.attacks) - _MOST_ATTACKS
    return lines + [f"and {more} more"] * (more > 0)

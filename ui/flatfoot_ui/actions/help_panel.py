"""The F1 sheet, with the keys, the rules in force and the commands; and About."""

from collections.abc import Iterable, Sequence
from functools import partial
from html import escape
from importlib.metadata import PackageNotFoundError, version

from PySide6.QtWidgets import QTextBrowser

from flatfoot.bestiary.sources import SOURCES
from flatfoot.commands.parser import GROUPS
from flatfoot_ui.actions.action_spec import ActionSpec
from flatfoot_ui.actions.key_sheet import key_groups
from flatfoot_ui.keyboard.mac_keys import key_name
from flatfoot_ui.rulebook.rule_sentences import rules_in_force
from flatfoot_ui.shell.panel import Panel
from flatfoot_ui.shell.qt_session import QtSession
from flatfoot_ui.shell.window_context import WindowContext
from flatfoot_ui.theme.current import theme
from flatfoot_ui.theme.fonts import BOOK_FAMILY
from flatfoot_ui.widgets.basics import row
from flatfoot_ui.widgets.buttons import Button

CREDITS = (
    "Tactical AC comes from the “Combat Rules” page of a 5e campaign's house rules, which credits its crit formula to "
    "Chris Perkins. Scaling DR is “Armor and Damage Redux (5e Variant Rule)” on D&D Wiki. Evasion & Armor is "
    "Brendan's blog post of that name, and its comments.",
    "Flatfoot is under the MIT licence. It uses Qt through PySide6, under the LGPL 3.0; Lucide's icons, under "
    "the ISC licence; and the fonts Inter and Literata, under the SIL Open Font License 1.1.",
)


class HelpText(Panel):
    def __init__(self, session: QtSession, title: str) -> None:
        super().__init__(session, title)
        self.text = QTextBrowser()
        self.text.setAccessibleName(title)
        self.text.setFont(theme.font(13))
        self.body.addWidget(self.text)
        self.setFocusProxy(self.text)


class HelpPanel(HelpText):
    def __init__(self, session: QtSession, actions: Sequence[ActionSpec]) -> None:
        super().__init__(session, "Help")
        self._key_groups = key_groups([act for act in actions if act.applies(session.rules)], key_name)
        names = ("Keys", "Rules in force", "Commands")
        self.tabs = {name: Button(name, partial(self._show, name), look="tab", checkable=True) for name in names}
        self.body.insertLayout(0, row(*self.tabs.values(), None, gap=2))
        self._show("Keys")

    def _show(self, name: str) -> None:
        for key, tab in self.tabs.items():
            tab.setChecked(key == name)
        if name == "Keys":
            pages = (_heading(title) + _keys(keys) for title, keys in self._key_groups.items())
        elif name == "Commands":
            pages = (_heading(title) + _entries((v.usage, v.help) for v in verbs) for title, verbs in GROUPS.items())
        else:
            pages = (_entries([entry]) for entry in rules_in_force(self.session.rules))
        self.text.setHtml("".join(pages))


def show_about(window: WindowContext) -> None:
    try:
        title = f"Flatfoot {version('flatfoot')}"
    except PackageNotFoundError:
        title = "Flatfoot"
    panel = HelpText(window.session, title)
    notices = [(source.title, source.attribution) for source in SOURCES.values()]
    panel.text.setHtml(_entries([("House rules", CREDITS[0]), *notices, ("The program", CREDITS[1])]))
    window.show_panel(panel)


def _heading(title: str) -> str:
    font = f"font-family: {BOOK_FAMILY}; font-size: {theme.px(16)}px; font-weight: 700"
    return f'<p style="color: {theme.colors.heading}; {font}; margin-bottom: 2px;">{escape(title)}</p>'


def _keys(keys: list[tuple[str, str]]) -> str:
    rows = (f'<tr><td width="30%"><b>{escape(key)}</b></td><td>{escape(text)}</td></tr>' for key, text in keys)
    return f'<table width="100%" cellpadding="2" cellspacing="0">{"".join(rows)}</table>'


def _entries(entries: Iterable[tuple[str, str]]) -> str:
    plain = ((title, text.replace("`", "")) for title, text in entries)
    return "".join(f"<p><b>{escape(title)}</b><br>{escape(text)}</p>" for title, text in plain)

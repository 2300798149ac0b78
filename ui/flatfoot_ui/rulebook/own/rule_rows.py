"""The rows of one rule's form: its moment, its conditions and its outcomes, each as a sentence with controls in it."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLayout, QMenu, QWidget

from flatfoot.rules.own_rules.checks import MAX_ROWS
from flatfoot.views.own_rules.offers import Offers, retarget, spread_rows
from flatfoot.views.own_rules.plain_sentences import (
    BEARER,
    NESTED,
    choice_text,
    condition_template,
    condition_text,
)
from flatfoot.views.own_rules.rule_draft import Condition, Conditions
from flatfoot.views.own_rules.vocabulary import Plain, default_of, fields_of, is_list, pieces_of, template_of, words
from flatfoot_ui.rulebook.own.value_controls import (
    LINE_HEIGHT,
    Editing,
    choice,
    controls_for,
    laid_out,
    number,
    sentence_row,
)
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.basics import column, frame, holder, label, literal, row
from flatfoot_ui.widgets.buttons import Button
from flatfoot_ui.widgets.controls import Offer, offering

_DICE = (4, 6, 8, 10, 12, 20, 100)
_BRANCHES = {"fail": "On a failure", "pass": "On a success", "then": "Then", "else": "Otherwise"}
_TOP = Qt.AlignmentFlag.AlignTop


def blank_rule(when: str) -> Plain:
    return {"when": when, "then": []}


def rule_rows(editing: Editing) -> QLayout:
    """Return the form of the rule that the editing is about."""
    rule = editing.offers.rule
    parts: dict[str, QWidget | QLayout] = {"When": _moment(editing)}
    if rule["when"] != "always":
        parts |= _conditions(rule.setdefault("if", Conditions()), editing)
    parts["Then"] = _outcomes(rule["then"], editing, "Add what happens")
    if rule["when"] != "always":
        parts["How often"] = _limits(editing)
    return _captioned(parts)


def _captioned(parts: dict[str, QWidget | QLayout]) -> QLayout:
    grid = QGridLayout()
    grid.setContentsMargins(0, 0, 0, 0)
    grid.setHorizontalSpacing(12)
    grid.setVerticalSpacing(6)
    for n, (caption, part) in enumerate(parts.items()):
        title = label(caption, "column")
        title.setFixedHeight(theme.px(LINE_HEIGHT))
        grid.addWidget(title, n, 0, _TOP)
        grid.addWidget(holder(part) if isinstance(part, QLayout) else part, n, 1)
    grid.setColumnStretch(1, 1)
    return grid


def _line(sentence: QWidget, *buttons: Button) -> QLayout:
    line = row(gap=2)
    line.addWidget(sentence, 1)
    for button in buttons:
        line.addWidget(button, 0, _TOP)
    return line


def _adder(text: str, name: str) -> Button:
    return Button(text, look="chip", icon="plus", name=name)


def _remover(items: list[Any], item: object, name: str, done: Callable[[], None]) -> Button:
    def remove() -> None:
        items[:] = [other for other in items if other is not item]
        done()

    return Button("", remove, look="quiet", icon="x", name=f"Remove this {name}")


def _append(items: list[Any], item: object, editing: Editing) -> None:
    items.append(item)
    editing.reshaped()


def _names(editing: Editing) -> dict[str, str]:
    voice = editing.offers.voice
    return {"me": voice.me, "other": voice.other, "thing": voice.thing}


def _moment(editing: Editing) -> QWidget:
    offers, rule = editing.offers, editing.offers.rule

    def store(key: str, word: str) -> None:
        rule[key] = word
        if word == "always":
            for limit in set(rule) - {"when", "then"}:
                del rule[limit]
        if not offers.has_other:
            retarget(rule["then"], "other", "me")
        editing.reshaped()

    voice, whose = replace(offers.voice, me=offers.holder_name), rule.get("of", "self")
    subjects = {word: choice_text("of", word, voice) for word in (*offers.choices("rule", "of"), whose)}
    moments = {when: words().moment(when).does for when in (*offers.moments(), rule["when"])}
    is_fixed = len(subjects) == 1 or rule["when"] == "always"
    subject = label(subjects[whose]) if is_fixed else choice("Who", subjects, whose, partial(store, "of"))
    return sentence_row(subject, choice("When", moments, rule["when"], partial(store, "when")))


def _conditions(conditions: Conditions, editing: Editing) -> dict[str, QWidget | QLayout]:
    parts: dict[str, QWidget | QLayout] = {}
    for caption, listed, text in (
        ("If", conditions.needed, "a condition"),
        ("Unless", conditions.barred, "an exception"),
    ):
        adder = _adder(f"Add {text}", f"Add {text}")
        menu = QMenu(adder)
        menu.aboutToShow.connect(partial(_offer_conditions, menu, listed, editing))
        adder.setMenu(menu)
        lines = (
            _line(_condition(one, editing), _remover(listed, one, "condition", editing.reshaped)) for one in listed
        )
        parts[caption] = column(*lines, row(adder, None, margins=(0, 3, 0, 3)), gap=4)
    return parts


def _offer_conditions(menu: QMenu, listed: list[Condition], editing: Editing) -> None:
    """Fill the menu. A condition that takes words has a menu of them, so that it is whole at once."""
    offers = editing.offers
    voice = offers.voice
    menu.clear()
    subjects = {"me": "About it" if voice.me == "it" else f"About {voice.me}", "other": f"About {voice.other}"}
    for who in ("", "me", "other")[: 3 if offers.has_other else 2]:
        group = menu.addMenu(literal(subjects[who])) if who else menu
        for one in offers.conditions(who):
            owner, subject = "facts" if who else "test", voice.me if who == "me" else voice.other
            title = voice.filled(condition_template(one), who=subject, value="…")
            title = literal(title[0].upper() + title[1:])
            choices = offers.choices(owner, one.key)
            inner = group.addMenu(title) if choices else group
            for word in choices:
                picked = Condition(who, one.key, [word] if is_list(fields_of(owner)[one.key]) else word)
                action = inner.addAction(literal(choice_text(one.key, word, voice)))
                action.triggered.connect(lambda _=False, picked=picked: _append(listed, picked, editing))
            if not choices:
                inner.addAction(title).triggered.connect(lambda _=False, one=one: _append(listed, one, editing))
        if not who:
            menu.addSeparator()


def _condition(one: Condition, editing: Editing) -> QWidget:
    voice = editing.offers.voice
    if one.key in ("any", "all"):
        return label(condition_text(one, voice), wrap=True)

    def store(value: object) -> None:
        one.value = value
        editing.changed()

    def controls(_: str) -> list[QWidget]:
        return controls_for("facts" if one.who else "test", one.key, one.value, editing, store)

    names = _names(editing) | {"who": voice.me if one.who == "me" else voice.other}
    return sentence_row(*laid_out(condition_template(one), names, controls))


def _controls(owner: str, draft: Plain, editing: Editing, key: str) -> list[QWidget]:
    value = draft.get(key, default_of(fields_of(owner)[key]))

    def store(new: object) -> None:
        if key == "on":
            retarget(draft, value, str(new))
        draft[key] = new
        editing.reshaped() if key in ("on", "each") else editing.changed()

    return controls_for(owner, key, list(value) if isinstance(value, tuple) else value, editing, store)


def _phrases(owner: str, draft: Plain, keys: list[str], editing: Editing) -> Iterator[QWidget]:
    for key in keys:
        template = words().phrase(key).replace("{}", f"{{{key}}}")
        yield from laid_out(template, _names(editing), partial(_controls, owner, draft, editing))


def _more(owner: str, draft: Plain, editing: Editing) -> list[Button]:
    """Return the button whose menu adds the keys that an outcome or a rule can have, or takes them off."""
    offers = editing.offers

    def toggle(key: str) -> None:
        if key in draft:
            del draft[key]
        else:
            draft[key] = [blank_rule("attack")] if key == "rules" else offers.first_value(owner, key)
        editing.reshaped()

    def listed() -> list[Offer]:
        texts = {key: offers.voice.filled(words().phrase(key), value="…") for key in offers.more_keys(owner, draft)}
        return [(text, partial(toggle, key), key in draft) for key, text in texts.items()]

    name = "More about the rule" if owner == "rule" else "More about this"
    return [offering(Button("More", look="quiet", name=name), listed)] if offers.more_keys(owner, draft) else []


def _limits(editing: Editing) -> QLayout:
    rule = editing.offers.rule

    def store(word: str) -> None:
        rule["once"] = word
        editing.changed()

    periods = {"": "every time"} | {word: f"once {text}" for word, text in words().values["once"].items()}
    if editing.offers.holder != "effect":
        del periods["effect"]
    keys = [key for key in rule if key not in ("when", "of", "if", "then", "once") and rule[key] != ""]
    how_often = choice("How often", periods, rule.get("once", ""), store)
    return _line(sentence_row(how_often, *_phrases("rule", rule, keys, editing)), *_more("rule", rule, editing))


def _outcome_adder(then: list[Plain], editing: Editing, adder: Button, on: str | None) -> Button:
    def offers() -> list[Offer]:
        found = editing.offers.outcomes(nested=on is not None, on=on or "")
        return [(title, partial(_append, then, outcome, editing)) for title, outcome in found]

    return offering(adder, offers)


def _outcomes(then: list[Plain], editing: Editing, name: str, on: str | None = None) -> QLayout:
    """Return a list of outcomes. `on` is whom the save or the branch that holds it is for, if one does."""
    adder = _outcome_adder(then, editing, _adder("Add what happens", name), on)
    return column(*(_outcome(one, then, editing) for one in then), row(adder, None, margins=(0, 3, 0, 3)), gap=4)


def _outcome(outcome: Plain, then: list[Plain], editing: Editing, *, in_row: bool = False) -> QLayout:
    word, template = outcome["do"], template_of(outcome)
    remover = _remover(then, outcome, "outcome", editing.reshaped)
    on = outcome.get("on", "other") if "on" in fields_of(word) else ""
    below: dict[str, QWidget | QLayout] = {}
    if word == "if":
        below, template = _conditions(outcome["if"], editing), "it depends:"
    elif in_row and word == "note":
        (text,) = _controls(word, outcome, editing, "text")
        text.setMinimumWidth(theme.px(90))
        text.setMaximumWidth(theme.px(2000))
        return _line(text, *([remover] if len(then) > 1 else []))

    def controls(key: str) -> list[QWidget]:
        return [_die(outcome["rows"], editing)] if key == "rows" else _controls(word, outcome, editing, key)

    placed = ("do", "on", "if", "rules", *NESTED, *(key for _, key in pieces_of(template)))
    rest = _phrases(word, outcome, [key for key in outcome if key not in placed], editing)
    sentence = sentence_row(*laid_out(template, _names(editing), controls), *rest)
    layout = column(_line(sentence, *_more(word, outcome, editing), remover), gap=4)
    for key in (key for key in NESTED if key in outcome):
        below[_BRANCHES[key]] = _outcomes(outcome[key], editing, f"{_BRANCHES[key]}: add what happens", on)
    if below:
        layout.addLayout(_captioned(below))
    if word == "table":
        layout.addLayout(_table(outcome["rows"], on, editing))
    for rule in outcome.get("rules", ()):
        inner = replace(editing, offers=Offers(rule, "effect", BEARER, editing.offers.rules))
        layout.addWidget(frame("card", column(rule_rows(inner), margins=8)))
    return layout


def _die(rows: list[Plain], editing: Editing) -> QWidget:
    def store(sides: int) -> None:
        spread_rows(rows, sides)
        editing.reshaped()

    now = rows[-1]["up-to"]
    return choice("Die", {sides: f"d{sides}" for sides in sorted({*_DICE, now}) if sides >= len(rows)}, now, store)


def _table(rows: list[Plain], on: str, editing: Editing) -> QLayout:
    """Return a table's rows. Each starts after the one before it, and the last ends with the die."""
    sides, grid = rows[-1]["up-to"], QGridLayout()
    starts = [label("", "dim") for _ in rows]

    def show_starts() -> None:
        for start, before in zip(starts, (0, *(one["up-to"] for one in rows)), strict=False):
            start.setText(f"{before + 1} to")

    def set_end(table_row: Plain, face: int) -> None:
        table_row["up-to"] = face
        show_starts()
        editing.changed()

    def add_row() -> None:
        rows.append({"up-to": sides, "then": [{"do": "note", "text": "", "on": on}]})
        spread_rows(rows, next(die for die in (sides, *_DICE) if die >= len(rows)))
        editing.reshaped()

    def row_removed() -> None:
        rows[-1]["up-to"] = sides
        editing.reshaped()

    grid.setContentsMargins(0, 0, 0, 0)
    grid.setSpacing(4)
    grid.setColumnStretch(2, 1)
    for n, table_row in enumerate(rows):
        then = table_row.setdefault("then", [])
        end = number(f"Last face of row {n + 1}", table_row["up-to"], 1, sides, partial(set_end, table_row))
        end.setEnabled(table_row is not rows[-1])
        entries = [_outcome(one, then, editing, in_row=True) for one in then] or [row(label("Nothing yet", "dim"))]
        adder = _outcome_adder(then, editing, Button(look="quiet", icon="plus", name=f"Add to row {n + 1}"), on)
        remover = _remover(rows, table_row, "row", row_removed)
        remover.glyph = "trash"
        remover.setEnabled(len(rows) > 1)
        starts[n].setFixedHeight(theme.px(LINE_HEIGHT))
        for at, cell in enumerate((starts[n], end, holder(column(*entries, gap=4)), adder, remover)):
            grid.addWidget(cell, n, at, _TOP)
    show_starts()
    more = Button("Add a row", add_row, look="chip", icon="plus")
    more.setEnabled(len(rows) < MAX_ROWS)
    return column(grid, row(more, None), gap=4)

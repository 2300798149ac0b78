"""The control for one key of a rule's draft, chosen by the key's type, and the sentence that holds such controls."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from msgspec import Struct, inspect
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QWidget

from flatfoot.rules.own_rules.checks import MAX_TEXT
from flatfoot.rules.own_rules.what_is_known import DAMAGE_TYPES
from flatfoot.views.own_rules.offers import Offers
from flatfoot.views.own_rules.plain_sentences import DURATIONS, choice_text, duration_text, signed_text, value_text
from flatfoot.views.own_rules.vocabulary import fields_of, is_list, pieces_of, shapes_of, words
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.basics import field, holder, label
from flatfoot_ui.widgets.buttons import Button
from flatfoot_ui.widgets.controls import Offer, Stepper, offering
from flatfoot_ui.widgets.drop_down import DropDown
from flatfoot_ui.widgets.flow_layout import FlowLayout

Store = Callable[[Any], None]
LINE_HEIGHT = 30
USUAL_DICE = (
    "1",
    "2",
    "3",
    "5",
    "10",
    "15",
    "20",
    "1d4",
    "1d6",
    "1d8",
    "1d10",
    "1d12",
    "2d4",
    "2d6",
    "2d8",
    "3d6",
    "4d6",
)
_USUAL_BONUSES = ("+1", "+2", "+3", "+4", "+5", "+1d4", "+1d6", "−1", "−2", "−4", "−5", "−1d4")
_USUAL_SECONDS = (6, 12, 18, 60, 600, 3600, 28_800, 86_400)
_TYPED_DAMAGE = ("damage", "extra-damage")
_WIDEST, _TEXT_WIDTH, _NAME_WIDTH = 290, 280, 150
# What a screen reader calls a key's control, where the key does not say.
_NAMES = {"on": "On whom", "by": "How", "of": "Whose", "dc": "DC", "hp": "Hit points", "to": "Change", "is": "Type"}


class Editing(Struct, frozen=True):
    """What the controls of one rule need: its offers, and whom to tell of a new value or of a new shape."""

    offers: Offers
    changed: Callable[[], None]
    reshaped: Callable[[], None]


def sentence_row(*widgets: QWidget) -> QWidget:
    """Return words and controls in a line that wraps."""
    for widget in widgets:
        if not isinstance(widget, Button):
            widget.setFixedHeight(theme.px(LINE_HEIGHT))
    line = holder(FlowLayout(*widgets, gap=theme.px(5)))
    line.setMinimumWidth(max((min(one.sizeHint().width(), one.maximumWidth()) for one in widgets), default=0))
    return line


def laid_out(template: str, names: dict[str, str], controls: Callable[[str], list[QWidget]]) -> Iterator[QWidget]:
    """Yield a template's words as labels, with `names` filled in, and the controls for its other keys."""
    run = ""
    for text, key in (*pieces_of(template), ("", None)):
        run += text + names.get(key or "", "")
        if key not in names:
            if run.strip():
                yield label(run.strip())
            run = ""
            yield from () if key is None else controls(key)


def choice(name: str, texts: dict[Any, str], value: object, store: Store) -> DropDown:
    """Return a list as wide as its longest text."""
    made = DropDown(name)
    for data, text in texts.items():
        made.addItem(text, data)
    made.setCurrentIndex(made.findData(value))
    longest = max((theme.width(text, 14) for text in texts.values()), default=0)
    made.setFixedWidth(min(longest, theme.px(_WIDEST)) + theme.px(38))
    made.activated.connect(lambda: store(made.currentData()))
    return made


def number(name: str, value: int, lowest: int, highest: int, store: Store) -> Stepper:
    made = Stepper(lowest, highest, "0000")
    made.show_number(name, value)
    made.chosen.connect(store)
    return made


def dice(name: str, value: str, usual: Iterable[str], store: Store) -> DropDown:
    """Return a list of usual dice, in which any others can be typed."""
    made = DropDown(name, usual)
    made.accept_typing()
    made.setCompleter(None)  # type: ignore[arg-type]
    made.setCurrentIndex(made.findText(value))
    made.setEditText(value)
    made.setFixedWidth(max(theme.px(88), theme.width(value, 14) + theme.px(44)))
    made.editTextChanged.connect(lambda text: store(text.strip().replace("−", "-").removeprefix("+")))
    return made


def several(name: str, texts: dict[str, str], chosen: list[str], said: Callable[[], str], store: Store) -> Button:
    """Return a button whose menu ticks any of some words. `said` is its text for those that are chosen."""
    made = Button(name=name)

    def show() -> None:
        text = theme.metrics(13, 500).elidedText(
            said() if chosen else "choose…", Qt.TextElideMode.ElideRight, theme.px(_WIDEST)
        )
        made.setText(text)

    def toggle(word: str) -> None:
        chosen.remove(word) if word in chosen else chosen.append(word)
        store(chosen)
        show()

    def offers() -> list[Offer]:
        return [(text, partial(toggle, word), word in chosen) for word, text in texts.items()]

    show()
    return offering(made, offers)


def text_field(name: str, value: str, width: int, store: Store) -> QLineEdit:
    made = field(name, name)
    made.setMaxLength(MAX_TEXT)
    made.setText(value)
    made.setCursorPosition(0)
    made.setFixedWidth(theme.px(width))
    made.textEdited.connect(store)
    return made


def controls_for(owner: str, key: str, value: Any, editing: Editing, store: Store) -> list[QWidget]:
    """Return the controls for one key. `owner` is an outcome's word, or "rule", "test" or "facts"."""
    known, voice = fields_of(owner)[key], editing.offers.voice
    name, shape = _NAMES.get(key, key.replace("-", " ").capitalize()), shapes_of(known)[0]
    offered = editing.offers.choices(owner, key)
    if isinstance(shape, inspect.StructType | inspect.BoolType) or (
        is_list(known) and isinstance(shape, inspect.IntType)
    ):
        return [label(value_text(key, value, voice))]
    if is_list(known):
        if not offered:
            return [text_field(name, ", ".join(value), _NAME_WIDTH, lambda text: store(_items(text)))]
        texts = {word: choice_text(key, word, voice) for word in (*offered, *value)}
        return [several(name, texts, value, lambda: value_text(key, value, voice), store)]
    if offered:
        return [choice(name, {word: choice_text(key, word, voice) for word in (*offered, value)}, value, store)]
    if key in DURATIONS:
        return [choice("How long", {n: duration_text(n) for n in sorted({*_USUAL_SECONDS, value})}, value, store)]
    if isinstance(shape, inspect.IntType | inspect.FloatType):
        return [number(name, int(value), max(int(shape.ge or 0), -999), 9999, store)]
    if key == "dice" and owner in _TYPED_DAMAGE:
        return _damage(value, "like the weapon's" if owner == "extra-damage" else "of no type", store)
    if key == "dice" and words().outcome(owner).signed:
        return [dice("Bonus", signed_text(value), _USUAL_BONUSES, store)]
    if key in ("dice", "count"):
        return [dice("Amount", value, USUAL_DICE, store)]
    return [text_field(name, value, _TEXT_WIDTH if key == "text" else _NAME_WIDTH, store)]


def _items(text: str) -> list[str]:
    return [item.strip() for item in text.split(",") if item.strip()]


def _damage(value: str, untyped: str, store: Store) -> list[QWidget]:
    rolled, _, kind = value.rpartition(" ")
    parts = [rolled, kind] if kind in DAMAGE_TYPES else [value, ""]

    def set_part(at: int, text: str) -> None:
        parts[at] = text
        store(" ".join(parts).strip())

    kinds = {"": untyped} | {word: word for word in DAMAGE_TYPES}
    amount = dice("Amount", parts[0], USUAL_DICE, partial(set_part, 0))
    return [amount, choice("Damage type", kinds, parts[1], partial(set_part, 1))]

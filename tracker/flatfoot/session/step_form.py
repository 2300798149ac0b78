"""What the GM can change about an earlier step without typing a command: its numbers, verdicts and targets."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from flatfoot.commands.requests import Revise
from flatfoot.fight import events
from flatfoot.fight.draft import Amendment, FightDraft
from flatfoot.fight.facts.parse_values import whole
from flatfoot.fight.rolls import NoDice, Roll, RollKey, RollNeeded
from flatfoot.fight.step_dice import RecordedRoll, UsedNumber
from flatfoot.rules.attack import NO_CRIT
from flatfoot.rules.dice import MAX_NUMBER
from flatfoot.rules.refusal import Refusal
from flatfoot.session.amend_attack import FLAGS, LoggedAttack, attacks_in
from flatfoot.session.revise_step import EarlierStep
from flatfoot.views.log_wording import events_through_line

HIT, MISS, CRITICAL = "Hit", "Miss", "Critical"
WHOLE, HALVED = "All", "Half"
_LABELS = {
    "attack": "Attack roll",
    "save": "Saving throw",
    "death": "Death save",
    "initiative": "Initiative",
    "typed initiative": "Initiative",
    "morale": "Morale dice",
    "armor": "Armor die",
    "recharge": "Recharge die",
    "DC": "DC",
}
_MAY_BE_NEGATIVE = ("attack", "save", "initiative", "typed initiative")
_AMOUNTS = ("damage", "typed damage", "healing", "hit points")

Place = tuple[int, int]  # of an attack in its step: see `Amendment.place`


class FormField(Struct, frozen=True):
    """One thing to change. With no choices it is a number, which is empty if only a verdict was given."""

    kind: Literal["number", "passed", "verdict", "share", "target", "who"]
    group: str  # whom or which attack it is about
    label: str
    value: str
    choices: tuple[str, ...] = ()
    roll: RollKey | None = None
    place: Place | None = None
    who: int = 0

    @property
    def key(self) -> tuple[object, ...]:
        """What tells it from the step's other fields, whatever its value."""
        return self.kind, self.roll, self.place, self.who


class StepForm:
    """The fields of one step, and the revision that changing some of them makes."""

    def __init__(self, step: EarlierStep) -> None:
        self.step = step
        self._ids = {who.name: who.id for who in step.before.combatants.values()}
        self._names = tuple(self._ids)
        self._attacks: dict[Place, LoggedAttack] = {}
        self._numbers: dict[RollKey, UsedNumber] = {}
        self._amendments = {one.place: one for one in step.stored.amendments}
        self.fields: list[FormField] = []
        with suppress(Refusal, RollNeeded):  # a step that is left out has no numbers
            self.fields = [*self._fields(step.play_alone(NoDice()))]

    def likeliest(self, line: int = 0) -> FormField | None:
        """Return the field most likely to be wrong, for a GM who points at this line of the step."""
        fields = self._fields_of_line(line) or self.fields
        numbers = [field for field in fields if field.kind == "number" and field.roll]
        missed = {place for place, attack in self._attacks.items() if attack.missed}
        amounts = [one for one in numbers if one.roll and one.roll.purpose in _AMOUNTS and one.place not in missed]
        rolls = [field for field in numbers if field.roll and field.roll.purpose != "DC"]
        return next(iter(amounts or rolls or numbers or fields), None)

    def revision(self, values: Mapping[tuple[object, ...], str]) -> Revise | None:
        """Return the revision that gives the fields these values, by key, or None if it would change nothing."""
        changed = [(field, values.get(field.key, field.value).strip()) for field in self.fields]
        changed = [(field, text) for field, text in changed if text != field.value]
        if not changed and not self.step.stored.dropped:
            return None
        corrections: dict[RollKey, RecordedRoll] = {}
        amendments, swaps = dict(self._amendments), {}
        for field, text in changed:  # a verdict comes after its number, and so overrules it
            if field.roll:
                corrections[field.roll] = self._correction(field, self._numbers[field.roll], text)
            if field.place:
                attack = self._attacks[field.place]
                amendments[field.place] = self._amended(amendments.get(field.place, attack.unamended), field, text)
            if field.kind == "who":
                swaps[field.who] = self._ids[text]
        command = self.step.command.with_targets(lambda who: swaps.get(who, who)) if swaps else None
        if swaps and len({swaps.get(who, who) for who in self._targets()}) < len(self._targets()):
            raise Refusal("The step would have the same combatant twice.")
        return Revise(
            self.step.number,
            command=command,
            amendments=tuple(amendments.values()),
            corrections=tuple(corrections.values()),
        )

    def _fields_of_line(self, line: int) -> list[FormField]:
        """Return the fields of the attack, or else of the combatant, that a line of the step is about."""
        earlier = events_through_line(self.step.entry.events, self.step.entry.names, line)
        for event in reversed(earlier):
            if isinstance(event, events.Attacked):
                place = event.number, event.first_target or event.who
                shared = [field for field in self.fields if field.roll and field.roll.attack == event.number]
                own = [field for field in self.fields if field.place == place]
                return own if any(field.roll for field in own) else shared or own
            whom = getattr(event, "whom", None) or (getattr(event, "who", None),)
            if own := [field for field in self.fields if field.kind != "who" and field.who in whom]:
                return own
        return []

    def _fields(self, draft: FightDraft) -> Iterator[FormField]:
        names = {who.id: who.name for fight in (draft.before, draft.fight) for who in fight.combatants.values()}
        entry = replace(self.step.entry, events=draft.events, names=draft.logged_names)
        attacks = attacks_in(self.step.number, entry)
        self._attacks = {one.unamended.place: one for one in attacks}
        self._numbers = {used.key: used for used in draft.dice.used}
        by_attack: dict[int, list[UsedNumber]] = {}
        for used in self._numbers.values():
            by_attack.setdefault(used.key.attack, []).append(used)
        for used in by_attack.get(0, ()):
            yield from self._number_fields(used, names.get(used.key.who, ""), None)
        for n, (place, attack) in enumerate(self._attacks.items(), 1):
            group = " · ".join(filter(None, [attack.caption, attack.opening.action]))
            if len(attacks) > 1:
                group = f"{n}. {group}"
            numbers = by_attack.get(place[0], [])  # several targets of one hit share its damage, which is listed once
            own = [used for used in numbers if used.key.who in (0, attack.opening.who)]
            for used in sorted(own, key=lambda used: used.key.purpose != "attack"):
                numbers.remove(used)
                yield from self._number_fields(used, group, place)
            yield from self._attack_fields(attack, group, names[attack.opening.who])
        if not attacks:
            for who in self._targets():
                yield FormField("who", names[who], "Who", names[who], self._names, who=who)

    def _number_fields(self, used: UsedNumber, group: str, place: Place | None) -> Iterator[FormField]:
        request, key = used.request, used.key
        never_rolled = key.purpose == "attack" and used.value is None and not request.damage_roll
        if request.takes and not never_rolled:
            label = _LABELS.get(key.purpose) or _label(request.prompt, group)
            value = "" if used.value is None else str(used.value)
            yield FormField("number", group, label, value, (), key, place, key.who)
        if request.verdicts and not place:
            verdict = "" if used.passed is None else request.verdicts[0 if used.passed else 1]
            choices = request.verdicts if verdict else ("", *request.verdicts)
            label = "Result" if request.takes else _label(request.prompt, group)
            yield FormField("passed", group, label, verdict, choices, key, who=key.who)

    def _attack_fields(self, attack: LoggedAttack, group: str, target: str) -> Iterator[FormField]:
        place, flags = attack.unamended.place, attack.opening.flags
        no_crit = "direct" in flags or "exact" in flags or self.step.before.rules.crit == "none"
        verdicts = (HIT, MISS) if no_crit else (HIT, MISS, CRITICAL)
        verdict = MISS if attack.missed else CRITICAL if attack.critical else HIT
        yield FormField("verdict", group, "Result", verdict, verdicts, place=place)
        halved_later = "halved" in self._amendments.get(place, attack.unamended).flags
        if halved_later or "halved" not in flags:  # an amendment cannot take a flag off the command itself
            yield FormField("share", group, "Takes", HALVED if halved_later else WHOLE, (WHOLE, HALVED), place=place)
        yield FormField("target", group, "Target", target, self._names, place=place)

    def _targets(self) -> list[int]:
        found: list[int] = []

        def note(who: int) -> int:
            found.append(who)
            return who

        self.step.command.with_targets(note)
        return [who for who in dict.fromkeys(found) if who in self.step.before.combatants]

    def _amended(self, amendment: Amendment, field: FormField, text: str) -> Amendment:
        """Return an attack's amendment with one field's new value in it."""
        if field.kind == "target":
            return replace(amendment, target=self._ids[text])
        if field.kind == "share":
            flags = amendment.flags - FLAGS["halve"]
            return replace(amendment, flags=flags | FLAGS["halve"] if text == HALVED else flags)
        if field.kind == "verdict":
            flags = amendment.flags - FLAGS["crit"] - {NO_CRIT}
            flags |= {CRITICAL: FLAGS["crit"], HIT: {NO_CRIT}, MISS: set()}[text]
            return replace(amendment, hits=text != MISS, flags=flags)
        if field.roll and field.roll.purpose == "attack":  # a new total decides the attack afresh
            return replace(amendment, hits=None)
        return amendment

    @staticmethod
    def _correction(field: FormField, used: UsedNumber, text: str) -> RecordedRoll:
        request = used.request
        if field.kind == "passed":
            roll = Roll(passed=text == request.verdicts[0])
        else:
            number = whole(field.label, text, -1000 if used.key.purpose in _MAY_BE_NEGATIVE else 0, MAX_NUMBER)
            roll = request.checked(Roll(number)) if request.takes[0] == "shown" else Roll(total=number)
        roll = replace(roll, type=used.roll.type, flags=used.roll.flags - FLAGS["crit"])
        return RecordedRoll(used.key, roll, request.dice_text, request.critical, corrected=True)


def _label(prompt: str, group: str) -> str:
    """Return a roll's prompt without its roller and its instructions."""
    return prompt.removeprefix(f"{group}: ").partition(": ")[0]

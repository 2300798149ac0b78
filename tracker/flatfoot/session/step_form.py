"""What the GM can change about an earlier step without typing a command: its numbers, verdicts and targets."""

from collections.abc import Iterator, Mapping
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from flatfoot.commands.requests import Revise
from flatfoot.fight.draft import Amendment, FightDraft
from flatfoot.fight.facts.parse_values import whole
from flatfoot.fight.rolls import NoDice, Roll, RollNeeded
from flatfoot.fight.step_dice import RecordedRoll, UsedNumber
from flatfoot.rules.attack import NO_CRIT
from flatfoot.rules.dice import MAX_NUMBER
from flatfoot.rules.refusal import Refusal
from flatfoot.session.amend_attack import FLAGS, LoggedAttack, attacks_in
from flatfoot.session.revise_step import EarlierStep

HIT, MISS, CRITICAL, HALVED = "Hit", "Miss", "Critical", "Halved"
_NUMBERS = {
    "attack": "Attack total",
    "save": "Save total",
    "death": "Death save",
    "initiative": "Initiative",
    "typed initiative": "Initiative",
    "morale": "Morale dice",
    "armor": "Armor die",
    "recharge": "Recharge die",
}


class FormField(Struct, frozen=True):
    """One thing to change. With no choices it is a number, or empty if none was given."""

    key: tuple[object, ...]
    group: str  # whom or which attack it is about
    label: str
    value: str
    choices: tuple[str, ...] = ()


class StepForm:
    """The fields of one step, and the revision that changing some of them makes."""

    def __init__(self, step: EarlierStep) -> None:
        self.step = step
        self._ids = {who.name: who.id for who in step.before.combatants.values()}
        self._attacks: dict[tuple[int, int], LoggedAttack] = {}
        self._numbers: dict[object, UsedNumber] = {}
        self.fields: list[FormField] = []
        with suppress(Refusal, RollNeeded):  # a step that is left out has no numbers
            self.fields = [*self._fields(step.play_alone(NoDice()))]

    def revision(self, values: Mapping[tuple[object, ...], str]) -> Revise:
        """Return the revision that gives the fields these values. Those that are missing or the same stay."""
        changed = {f.key: values[f.key].strip() for f in self.fields if values.get(f.key, f.value).strip() != f.value}
        corrections: dict[object, RecordedRoll] = {}
        amendments = {one.place: one for one in self.step.stored.amendments}
        swaps = {}
        for (kind, key), text in changed.items():
            if kind in ("number", "passed"):
                if kind == "passed" or key not in corrections:
                    corrections[key] = self._correction(self._numbers[key], text)
            elif kind == "who":
                swaps[key] = self._ids[text]
            else:
                attack = next(one for place, one in self._attacks.items() if place == key)
                place = attack.unamended.place
                amendments[place] = self._amended(amendments.get(place, attack.unamended), str(kind), text)
        for roll in corrections.values():  # a new total decides the attack afresh
            for place, amendment in amendments.items():
                if (roll.key.purpose, roll.key.attack) == ("attack", place[0]) and ("verdict", place) not in changed:
                    amendments[place] = replace(amendment, hits=None)
        command = self.step.command.with_targets(lambda who: swaps.get(who, who)) if swaps else None
        return Revise(self.step.number, "", command, False, tuple(amendments.values()), tuple(corrections.values()))

    def _fields(self, draft: FightDraft) -> Iterator[FormField]:
        """Yield the numbers first, in the order of their use, so that the likeliest to be wrong leads."""
        names = {who.id: who.name for fight in (draft.before, draft.fight) for who in fight.combatants.values()}
        entry = replace(self.step.entry, events=draft.events, names=draft.logged_names)
        attacks = attacks_in(self.step.number, entry)
        self._attacks = {one.unamended.place: one for one in attacks}
        self._numbers = {used.key: used for used in draft.dice.used}
        for used in self._numbers.values():
            if not used.key.attack:
                yield from self._number_fields(used, names.get(used.key.who, ""))
        listed = set()
        for n, (place, attack) in enumerate(self._attacks.items(), 1):
            group = f"{n}. {attack.caption}" if len(attacks) > 1 else attack.caption
            for used in self._numbers.values():
                if used.key.attack == place[0] and used.key.who in (0, attack.opening.who) and used.key not in listed:
                    listed.add(used.key)
                    yield from self._number_fields(used, group)
            yield FormField(("verdict", place), group, "Result", _verdict(attack), self._verdicts(attack))
            yield FormField(("target", place), group, "Target", names[attack.opening.who], tuple(self._ids))
        if not attacks:
            for who in self._targets():
                yield FormField(("who", who), names[who], "Who", names[who], tuple(self._ids))

    def _number_fields(self, used: UsedNumber, group: str) -> Iterator[FormField]:
        request = used.request
        if request.takes and not (used.key.purpose == "attack" and used.value is None and not request.damage_roll):
            label = _NUMBERS.get(used.key.purpose) or request.prompt.partition(": roll")[0].partition(": the")[0]
            yield FormField(("number", used.key), group, label, "" if used.value is None else str(used.value))
        if request.verdicts and not used.key.attack:
            verdict = "" if used.passed is None else request.verdicts[0 if used.passed else 1]
            choices = request.verdicts if verdict else ("", *request.verdicts)
            yield FormField(("passed", used.key), group, "Result", verdict, choices)

    def _verdicts(self, attack: LoggedAttack) -> tuple[str, ...]:
        direct = "direct" in attack.opening.flags or "exact" in attack.opening.flags
        no_crit = direct or self.step.before.rules.crit == "none"
        return (HIT, MISS, HALVED) if no_crit else (HIT, MISS, CRITICAL, HALVED)

    def _targets(self) -> list[int]:
        found: list[int] = []

        def note(who: int) -> int:
            found.append(who)
            return who

        self.step.command.with_targets(note)
        return [who for who in dict.fromkeys(found) if who in self.step.before.combatants]

    def _amended(self, amendment: Amendment, kind: str, text: str) -> Amendment:
        if kind == "target":
            return replace(amendment, target=self._ids[text])
        flags = amendment.flags - FLAGS["crit"] - FLAGS["halve"]
        flags |= {CRITICAL: FLAGS["crit"], HALVED: FLAGS["halve"], HIT: {NO_CRIT}}.get(text, set())
        return replace(amendment, hits=text != MISS, flags=flags - {NO_CRIT} if text == CRITICAL else flags)

    @staticmethod
    def _correction(used: UsedNumber, text: str) -> RecordedRoll:
        request = used.request
        if text in request.verdicts:
            roll = Roll(passed=text == request.verdicts[0])
        else:
            lowest = -1000 if used.key.purpose in ("attack", "save", "initiative", "typed initiative") else 0
            number = whole("That number", text, lowest, MAX_NUMBER)
            roll = request.checked(Roll(number)) if request.takes[0] == "shown" else Roll(total=number)
        roll = replace(roll, type=used.roll.type, flags=used.roll.flags - FLAGS["crit"])
        return RecordedRoll(used.key, roll, request.dice_text, request.critical, corrected=True)


def _verdict(attack: LoggedAttack) -> str:
    if attack.missed:
        return MISS
    if "halved" in attack.opening.flags:
        return HALVED
    return CRITICAL if attack.critical else HIT

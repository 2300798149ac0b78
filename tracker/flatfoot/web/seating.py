"""Who may come in: the devices that ask to join, those that are admitted, and the keys in the links."""

import secrets
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from flatfoot.fight.state import Fight
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.refusal import Refusal
from flatfoot.web import guest_list
from flatfoot.web.guest_list import GuestList, Seat, new_key

MAX_DEVICES = 32
_WORDS = """acorn amber anvil arrow badger banner barrel beacon bramble candle castle cedar cloak comet copper crown
dagger ember falcon feather fiddle garnet goblet hammer harbor hazel heron island ivory juniper kettle ladder lantern
maple marble meadow mirror nettle orchard otter pebble pepper quartz quiver raven river saddle salmon silver sparrow
thistle thunder tower tulip velvet violet wagon walnut willow winter"""


class Seating:
    def __init__(self, path: Path | None) -> None:
        """With no path, nothing is remembered."""
        self._path = path
        self.guests = guest_list.load(path) if path else GuestList()
        self.asking: dict[str, Seat] = {}  # by device, the oldest first
        self.notes: dict[str, str] = {}  # why a device is back at the list of characters

    def character_of(self, device: str, fight: Fight) -> Combatant | None:
        seat = self.guests.seats.get(device)
        who = fight.combatants.get(seat.who) if seat else None
        return who if seat and who and who.character and who.name == seat.name else None

    def is_admitted(self, device: str, fight: Fight) -> bool:
        seat = self.guests.seats.get(device)
        return seat is not None and (not seat.who or self.character_of(device, fight) is not None)

    def ask(self, device: str, who: Combatant | None) -> Seat:
        """Note that a device asks to join. It keeps its word if it asks again, and no two have the same."""
        earlier = self.asking.pop(device, None)
        if len(self.asking) >= MAX_DEVICES:
            del self.asking[next(iter(self.asking))]
        free = sorted(set(_WORDS.split()) - {seat.word for seat in self.asking.values()})
        word = earlier.word if earlier else secrets.choice(free)
        self.notes.pop(device, None)
        self.asking[device] = Seat(who.id, who.name, word) if who else Seat(word=word)
        return self.asking[device]

    def start_over(self, device: str) -> None:
        self.asking.pop(device, None)
        if (seat := self.guests.seats.get(device)) and not seat.who:
            del self.guests.seats[device]
            self.save()

    def admit(self, device: str) -> Seat:
        seat = self.guests.seats[device] = self.asking.pop(device)
        return seat

    def turn_away(self, device: str) -> None:
        del self.asking[device]
        self.notes[device] = "The GM did not let this phone in."

    def remove(self, device: str) -> None:
        del self.guests.seats[device]
        self.notes[device] = "The GM has removed this phone."

    def renew_keys(self) -> None:
        self.guests.join_key, self.guests.watch_key = new_key(), new_key()
        self.asking.clear()

    def follow_renaming(self, before: Fight, after: Fight) -> None:
        """Keep a phone with its character through a change of name, and forget requests for those who have gone."""
        for device, seat in list(self.guests.seats.items()):
            who = after.combatants.get(seat.who)
            if who and who.name != seat.name and self.character_of(device, before):
                self.guests.seats[device] = replace(seat, name=who.name)
                with suppress(Refusal):  # at worst it is admitted again next time
                    self.save()
        for device, seat in list(self.asking.items()):
            who = after.combatants.get(seat.who)
            if seat.who and not (who and who.character and not who.concealed and who.name == seat.name):
                del self.asking[device]

    def save(self) -> None:
        try:
            if self._path:
                guest_list.save(self.guests, self._path)
        except OSError as error:
            cause = f"{self._path} cannot be written ({error.strerror})"
            raise Refusal(f"That holds only until Flatfoot closes: {cause}.") from None

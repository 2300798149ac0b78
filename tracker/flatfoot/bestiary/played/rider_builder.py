"""Builds an entry's rules, as plain tables, from the values of its clauses. riders.toml explains their words."""

from collections.abc import Callable
from typing import Any

from flatfoot.bestiary.played.rider_clauses import rider_file

Table = dict[str, Any]
_ENDS = ("seconds", "edge")


class UnreadableError(Exception):
    """The clauses match, but refer to something that was not read."""


class RiderBuilder:
    """The lists of outcomes so far, and what the next clause would add to or refer back to."""

    def __init__(self, moment: str) -> None:
        self.moment = moment  # "hit" or "use"
        self.root: list[Table] = []
        self.own: list[Table] = []
        self.save: Table | None = None
        self.save_test: list[Table] = []
        self.save_sentence = ""
        self.either: list[Table] = []
        self.needs: list[Table] = []
        self.bars: list[Table] = []
        self.saving: Table = {}
        self.entry: Table = {}
        self.defers_save = False
        self.seen: set[str] = set()  # the words and effects that `after` can name

        self.place: list[Table] | None = None  # the outcomes that the text is now about
        self.effects: list[tuple[Table, list[Table]]] = []  # each with the list that it is in
        self.leader: Table | None = None  # the last effect that depends on no other
        self.branch: Table | None = None
        self.carried: list[Table] = []
        self.begin("")

    def begin(self, sentence: str) -> None:
        self.sentence = sentence
        self.tests: list[Table] = []
        self.target: list[Table] | None = None  # where this sentence's outcomes go, once that is not `place`
        self.parent: Table | None = None  # the effect that this sentence lasts as long as
        self.hand: Table | None = None
        self.lead: Table = {}
        self.has_save = self.has_place = False

    def finish(self) -> None:
        """End a sentence. After "must save or…", the text may be about the hit again, or about the failure."""
        if self.has_save and self.save and self.place is self.save["fail"]:
            self.place = None

    def lose_track(self) -> None:
        self.place = self.leader = self.branch = None

    def take(self, value: Table) -> None:
        for word in (word for word in _WORDS if word in value):
            _WORDS[word](self, value[word] if word != "in" else value)

    def _in(self, value: Table) -> None:
        where, save, self.has_place = value["in"], self.save, True
        if where == "root" or (where == "either" and not save):
            self.place = self.root
        elif not save or (where == "second" and not ("stages" in self.seen and self.leader)):
            raise UnreadableError
        elif where == "second" and self.leader:
            self.place = self.leader.setdefault("next-stage", [])
            self.seen.add("second")
        elif where == "bad":
            self.place = []
            save["fail"].append({"do": "if", "if": {"fails-by": value["margin"]}, "then": self.place})
        else:
            self.place = self.either if where == "either" else save[where]

    def _if(self, test: Table) -> None:
        self.tests, self.target = [*self.tests, test], None

    def _else(self, _: bool) -> None:
        if not self.branch:
            raise UnreadableError
        self.target = self.branch.setdefault("else", [])

    def _chip(self, name: str) -> None:
        if self.moment != "hit" or self.place is not self.root:
            raise UnreadableError
        self.target = []
        self.own.append({"when": "hit", "optional": True, "name": name, "if": all_of(self.tests), "then": self.target})

    def _save(self, _: bool) -> None:
        if self.defers_save:
            return
        if self.save:  # an entry's record holds one save
            raise UnreadableError
        self.save_sentence = self.sentence
        self.save = {"do": "save", "fail": [], "pass": []}
        self.save_test, self.tests, self.target = [*self.carried, *self.tests], [], None
        self.place, self.has_save = self.save["fail"], True

    def _while(self, name: str) -> None:
        self.parent = self.hand = self.named(name)[0]

    def _on(self, name: str) -> None:
        last = self.effects[-1][0] if self.effects and self.leader else None
        self.hand = self.leader if name == "leader" else last if name == "last" else self.named(name)[0]
        if not self.hand:
            raise UnreadableError

    def named(self, name: str) -> tuple[Table, list[Table]]:
        """Return the last effect that is known by this word, with the list that it is in."""
        name = rider_file().aliases.get(name, name)
        for effect, outcomes in reversed(self.effects):
            if name in (*effect.get("conditions", ()), *effect.get("as", ())):
                return effect, outcomes
        raise UnreadableError

    def _do(self, outcomes: list[Table]) -> None:
        self._outcomes().extend(outcomes)
        self.seen.update(outcome["do"] for outcome in outcomes)

    def _outcomes(self) -> list[Table]:
        if self.target is None:
            beside = next((outcomes for effect, outcomes in self.effects if effect is self.parent), None)
            self.target = self.place if beside is None or self.has_place else beside
            if self.target is None:
                raise UnreadableError
            if self.tests:
                self.branch = {"do": "if", "if": all_of(self.tests), "then": []}
                self.target.append(self.branch)
                self.target = self.branch["then"]
        return self.target

    def _effect(self, fields: Table) -> None:
        effect = self.hand = {"do": "effect", **self.lead, **fields}
        self._do([effect])
        self.effects.append((effect, self._outcomes()))
        self.seen.update(effect.get("as", ()))
        if self.parent:
            effect["during"] = _label(self.parent)
        elif effect.get("conditions") != ["prone"]:
            self.leader = effect

    def _rules(self, rules: list[Table]) -> None:
        """Rules go to the effect that the sentence depends on, else to one with no end yet, else to a new one."""
        hand = self.parent or self.hand
        if not hand or (hand is not self.parent and hand is not self.leader and hand.get("conditions")):
            self._effect({})
        holder = self.parent or self._in_hand()
        holder.setdefault("rules", []).extend(rules)
        if any(outcome["do"] == "save" for rule in rules for outcome in rule["then"]):
            self.seen.add("repeat")

    def _in_hand(self) -> Table:
        if not (hand := self.hand or self.leader):
            raise UnreadableError
        return hand

    def _note(self, _: bool) -> None:
        hand = self._in_hand()
        if self.sentence not in hand.get("note", ""):
            hand["note"] = f"{hand.get('note', '')} {self.sentence}".strip()

    def _ends(self, fields: Table) -> None:
        hand = self._in_hand()
        if any(name in hand and name in fields for name in _ENDS):
            raise UnreadableError
        hand.update(fields)

    def _lasts(self, fields: Table) -> None:
        if not self.leader or ("repeats" in fields and not self.save):
            raise UnreadableError
        self.leader.update(fields)
        self.seen.update(["repeat"] if "repeats" in fields else [])

    def _depends(self, name: str) -> None:
        hand = self._in_hand()
        others = [effect for effect, _ in self.effects if effect is not hand and "during" not in effect]
        if not others:
            raise UnreadableError
        self.leader = others[-1] if name == "leader" else self.named(name)[0]
        hand["during"] = _label(self.leader)

    def _guard(self, guard: Table) -> None:
        is_last = guard["of"] == "last"
        if is_last and not self.hand:
            raise UnreadableError
        effect, outcomes = self.effects[-1] if is_last else self.named(guard["of"])
        place = next(n for n, outcome in enumerate(outcomes) if outcome is effect or _holds(outcome, effect))
        outcomes[place] = {"do": "if", "if": guard["if"], "then": [outcomes[place]]}
        self.seen.update(["limit"] if guard["of"] == "grappled" else [])

    def hold_only_one(self) -> None:
        """Give its grapple, if it has one and the text has set no limit, only while it holds nobody else."""
        if "limit" not in self.seen and any("grappled" in effect.get("conditions", ()) for effect, _ in self.effects):
            self._guard({"of": "grappled", "if": {"me": {"room": {"for": ["grappled"]}}}})

    def _deepens(self, fields: Table) -> None:
        wound = self._in_hand()
        harm = {"when": "turn-start", "then": [{"do": "damage", "on": "me", "dice": fields["dice"], "exact": True}]}
        deeper = {"do": "effect", "label": wound["label"], "adds": True, "rules": [harm]}
        self.root.append({"do": "if", "if": fields["if"], "then": [deeper]})
        self.save_test.append({"not": fields["if"]})

    def _after(self, word: str) -> None:
        if word not in self.seen:
            raise UnreadableError

    def _unless(self, word: str) -> None:
        if word in self.seen:
            raise UnreadableError

    def last(self, word: str, *, of_effects: bool = False) -> Table:
        """Return the last outcome with this word, at any depth."""
        everything = [self.root, self.save, self.either]
        found = _outcomes_in([effect.get("rules", []) for effect, _ in self.effects] if of_effects else everything)
        if not (last := [outcome for outcome in found if outcome["do"] == word]):
            raise UnreadableError
        return last[-1]

    def _later_save(self, more: Table) -> None:
        save = self.last("save", of_effects=True)
        for result, outcomes in more.items():
            save.setdefault(result, []).extend(outcomes)

    def _saving(self, fields: Table) -> None:
        if not self.save or ("immunizes-after" in fields and not self.effects):
            raise UnreadableError
        self.saving |= fields

    def _first(self, outcomes: list[Table]) -> None:
        self.root[:0] = outcomes


def all_of(tests: list[Table]) -> Table:
    return {"all": tests} if tests[1:] else tests[0] if tests else {}


def _label(effect: Table) -> str:
    conditions = effect.get("conditions", ())
    label: str = "grappled" if "grappled" in conditions else conditions[-1] if conditions else effect.get("label", "")
    if not label:
        raise UnreadableError
    return label


def _holds(outcome: Table, effect: Table) -> bool:
    return any(inner is effect for inner in _outcomes_in(outcome))


def _outcomes_in(value: Any) -> list[Table]:
    if isinstance(value, list):
        return [outcome for item in value for outcome in _outcomes_in(item)]
    if isinstance(value, dict):
        return [*([value] if "do" in value else []), *_outcomes_in(list(value.values()))]
    return []


_WORDS: dict[str, Callable[[RiderBuilder, Any], object]] = {
    "unless": RiderBuilder._unless,
    "in": RiderBuilder._in,
    "if": RiderBuilder._if,
    "else": RiderBuilder._else,
    "chip": RiderBuilder._chip,
    "needs": lambda builder, need: builder.needs.append(need),
    "save": RiderBuilder._save,
    "spares": lambda builder, test: builder.save_test.append(test),
    "crit-dice": lambda builder, _: builder.seen.add("crit-dice"),
    "carries": lambda builder, _: builder.carried.extend(builder.tests),
    "while": RiderBuilder._while,
    "on": RiderBuilder._on,
    "lead": lambda builder, ends: builder.lead.update(ends),
    "do": RiderBuilder._do,
    "effect": RiderBuilder._effect,
    "do-after": RiderBuilder._do,
    "rules": RiderBuilder._rules,
    "note": RiderBuilder._note,
    "ends": RiderBuilder._ends,
    "lasts": RiderBuilder._lasts,
    "stages": lambda builder, _: builder.seen.add("stages"),
    "depends": RiderBuilder._depends,
    "guard": RiderBuilder._guard,
    "deepens": RiderBuilder._deepens,
    "after": RiderBuilder._after,
    "first": RiderBuilder._first,
    "before": lambda builder, outcomes: builder.named(outcomes["of"])[1].insert(0, outcomes["do"]),
    "bars": lambda builder, need: builder.bars.append(need),
    "drain": lambda builder, fields: builder.last("drain").update(fields),
    "later-save": RiderBuilder._later_save,
    "own": lambda builder, rules: builder.own.extend(rules),
    "saving": RiderBuilder._saving,
    "entry": lambda builder, fields: builder.entry.update(fields),
    "defers-save": lambda builder, _: setattr(builder, "defers_save", True),
}

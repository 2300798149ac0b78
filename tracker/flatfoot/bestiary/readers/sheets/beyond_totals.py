"""Works out a D&D Beyond character's totals, of which its file stores none."""

from collections.abc import Iterator
from functools import cached_property

from flatfoot.bestiary.parse5e.sheet_facts import ArmorParts
from flatfoot.bestiary.readers.common.json_node import NOTHING, Node
from flatfoot.bestiary.readers.common.markup import ABILITY_NAMES
from flatfoot.rules.creatures.creature import ABILITIES
from flatfoot.rules.creatures.gear import find_armor
from flatfoot.rules.editions import FIFTH

# The `typeId` of each thing that a player may type over, in `characterValues`.
AC_OVERRIDE, AC_MAGIC, AC_OTHER, AC_BASE, PASSIVE_PERCEPTION = 1, 2, 3, 4, 5
NAME, DAMAGE_BONUS, HIT_BONUS, HIT_OVERRIDE, OFFHAND, SILVERED, HEX_WEAPON = 8, 10, 12, 13, 18, 20, 29
SAVE_OVERRIDE, SAVE_OTHER, SAVE_MAGIC, SAVE_PROFICIENCY = 38, 39, 40, 41

_BOOKS_OF_2024 = (145, 148)  # by `sourceId`
_LIGHT, _MEDIUM, _HEAVY, _SHIELD = 1, 2, 3, 4
_USUAL_MAXIMUM = 20
_PROFICIENT = 3  # of the levels of proficiency, from 1 for none


def whole(node: Node) -> int:
    return node.whole("The value")


def ability_of(code: Node) -> str:
    """Return the ability that has this number, or ""."""
    return dict(enumerate(ABILITIES, 1)).get(whole(code), "")


class BeyondCharacter:
    def __init__(self, record: Node) -> None:
        self.record = record
        self.classes = sorted(record["classes"], key=lambda one: not one["isStartingClass"])
        self.level = sum(whole(one["level"]) for one in self.classes)
        self.proficiency = 2 + (max(self.level, 1) - 1) // 4
        self.items = list(record["inventory"])
        books = (whole(source["sourceId"]) for one in self.classes for source in one["definition.sources"])
        self.is_revised = any(book in _BOOKS_OF_2024 for book in books)
        self._owners = {  # the class and the level of each class feature, by its id
            feature.inner("definition.id", "id").text: (
                one,
                whole(feature.inner("definition.requiredLevel", "requiredLevel")),
            )
            for one in self.classes
            for path in ("definition.classFeatures", "subclassDefinition.classFeatures", "classFeatures")
            for feature in one[path]
        }

    def typed(self, kind: int, owner: Node = NOTHING) -> Node:
        """Return what the player typed over a number or a name. `owner` is the id of the item or ability."""
        values = (one for one in self.record["characterValues"] if whole(one["typeId"]) == kind)
        return next((one["value"] for one in values if not owner or one["valueId"].text == owner.text), NOTHING)

    def is_active(self, item: Node) -> bool:
        attuned = item["isAttuned"] or not item["definition.canAttune"]
        return bool(item["equipped"] and attuned and not item["definition.isConsumable"])

    def granted(self, item: Node) -> list[Node]:
        listed = (one for one in self.record["modifiers.item"] if one["componentId"].text == item["definition.id"].text)
        return list(item["definition.grantedModifiers"]) or list(listed)

    @cached_property
    def modifiers(self) -> list[Node]:
        """Those that are in force. An item's count while it is equipped and attuned."""
        stored = self.record["modifiers"]
        return [
            *(one for key in ("race", "background", "feat", "condition") for one in stored[key]),
            *filter(self._is_gained, stored["class"]),
            *(one for item in self.items if self.is_active(item) for one in self.granted(item)),
        ]

    def _is_gained(self, modifier: Node) -> bool:
        owner, level = self._owners.get(modifier["componentId"].text, (NOTHING, 0))
        first_only = modifier["availableToMulticlass"].value is False
        return not owner or (level <= whole(owner["level"]) and (owner is self.classes[0] or not first_only))

    def having(self, kind: str, *subjects: str) -> list[Node]:
        return [one for one in self.modifiers if one["type"].value == kind and one["subType"].value in subjects]

    def bonus(self, *subjects: str, kind: str = "bonus") -> int:
        return sum(map(self.worth, self.having(kind, *subjects)))

    def worth(self, modifier: Node) -> int:
        """Return a modifier's number, with the ability that it adds. Dice count for nothing."""
        ability = ability_of(modifier["statId"])
        by_proficiency = self.proficiency if 1 in map(whole, modifier["bonusTypes"]) else 0
        return whole(modifier["value"]) + (self.modifier(ability) if ability else 0) + by_proficiency

    @cached_property
    def scores(self) -> dict[str, int]:
        def stat(key: str, code: int) -> int:
            return next((whole(one["value"]) for one in self.record[key] if whole(one["id"]) == code), 0)

        scores = {}
        for code, (ability, name) in enumerate(ABILITY_NAMES.items(), 1):
            raised = (one for one in self.having("bonus", "ability-score-maximum") if whole(one["statId"]) in (code, 0))
            base, most = stat("stats", code) or 10, _USUAL_MAXIMUM + sum(whole(one["value"]) for one in raised)
            earned = min(
                base + sum(whole(one["value"]) for one in self.having("bonus", f"{name}-score")), max(most, base)
            )
            fixed = [whole(one["value"]) for one in self.having("set", f"{name}-score")]
            scores[ability] = stat("overrideStats", code) or max([earned + stat("bonusStats", code), *fixed])
        return scores

    def modifier(self, ability: str) -> int:
        return FIFTH.modifier(self.scores[ability])

    def hit_points(self) -> int:
        if self.record["overrideHitPoints"]:
            return whole(self.record["overrideHitPoints"])
        total = whole(self.record["baseHitPoints"]) + whole(self.record["bonusHitPoints"])
        for one in self.having("bonus", "hit-points-per-level"):
            owner, _ = self._owners.get(one["componentId"].text, (NOTHING, 0))
            of_class = owner and any(
                one is other or one.value is other.value for other in self.record["modifiers.class"]
            )
            total += whole(one["value"]) * (whole(owner["level"]) if of_class else self.level)
        return max(1, total + self.level * self.modifier("con"))

    def saves(self) -> Iterator[tuple[str, int]]:
        """Yield each save that is more than its ability's modifier."""
        for code, (ability, name) in enumerate(ABILITY_NAMES.items(), 1):
            subject, typed = f"{name}-saving-throws", self.typed(SAVE_PROFICIENCY, Node(code))
            trained = whole(typed) >= _PROFICIENT if typed else self.having("proficiency", subject, "saving-throws")
            extra = self.bonus(subject) + sum(whole(self.typed(kind, Node(code))) for kind in (SAVE_OTHER, SAVE_MAGIC))
            # What an ability adds to every save is an aura's, which the class data plays.
            extra += sum(whole(one["value"]) for one in self.having("bonus", "saving-throws"))
            total = self.modifier(ability) + extra + (self.proficiency if trained else 0)
            override = self.typed(SAVE_OVERRIDE, Node(code))
            if trained or extra or override.stated:
                yield ability, whole(override) if override.stated else total

    def check(self, subject: str, ability: str) -> int:
        """Return the bonus of a skill, or of initiative."""
        shares = {"expertise": 2.0, "proficiency": 1.0, "half-proficiency": 0.5}
        share = max((share for kind, share in shares.items() if self.having(kind, subject)), default=0)
        return self.modifier(ability) + int(share * self.proficiency) + self.bonus(subject, "ability-checks")

    def passive_perception(self) -> int:
        usual = 10 + self.check("perception", "wis") + self.bonus("passive-perception")
        return whole(self.typed(PASSIVE_PERCEPTION)) or usual

    def armor_class(self) -> tuple[int, ArmorParts]:
        suit, shield = self._best_worn(_LIGHT, _MEDIUM, _HEAVY), self._best_worn(_SHIELD)
        on_items = sum(map(self._magic, self.items_worn(_LIGHT, _MEDIUM, _HEAVY, _SHIELD)))
        others = self.bonus("armor-class") - on_items + whole(self.typed(AC_MAGIC))
        base = whole(self.typed(AC_BASE)) or (self._armored(suit) if suit else self._unarmored(bool(shield)))
        held = whole(shield["definition.armorClass"]) + self._magic(shield)
        total = base + self._magic(suit) + held + others + whole(self.typed(AC_OTHER))
        names = (suit["definition"][key].text.replace(",", "") for key in ("baseArmorName", "name"))
        armor = next((found[0] for name in names if (found := find_armor(name))), None) if suit else "none"
        parts = ArmorParts(armor, self._magic(suit), bool(shield), held - FIFTH.shield if shield else 0, others)
        return whole(self.typed(AC_OVERRIDE)) or total, parts

    def items_worn(self, *kinds: int) -> list[Node]:
        return [item for item in self.items if item["equipped"] and whole(item["definition.armorTypeId"]) in kinds]

    def _best_worn(self, *kinds: int) -> Node:
        worn = self.items_worn(*kinds)
        return max(worn, key=lambda item: whole(item["definition.armorClass"]) + self._magic(item), default=NOTHING)

    def _magic(self, item: Node) -> int:
        granted = self.granted(item) if self.is_active(item) else []
        return sum(
            self.worth(one) for one in granted if (one["type"].value, one["subType"].value) == ("bonus", "armor-class")
        )

    def _armored(self, suit: Node) -> int:
        raised = self.having("set", "ac-max-dex-armored-modifier", "ac-max-dex-modifier")
        dex, kind = self.modifier("dex"), whole(suit["definition.armorTypeId"])
        cap = max([2, *(whole(one["value"]) for one in raised)])
        counted = dex if kind == _LIGHT else min(dex, cap) if kind == _MEDIUM else 0
        return whole(suit["definition.armorClass"]) + counted + self.bonus("armored-armor-class")

    def _unarmored(self, shield: bool) -> int:
        ways = [
            one
            for one in self.having("set", "unarmored-armor-class")
            if not shield or ability_of(one["statId"]) != "wis"
        ]
        caps = [whole(one["value"]) for one in self.having("set", "ac-max-dex-modifier")]
        dex = 0 if self.having("ignore", "unarmored-dex-ac-bonus") else min([self.modifier("dex"), *caps])
        best = max([self.modifier("dex"), *(dex + self.worth(one) for one in ways)])
        return 10 + best + (0 if shield else self.bonus("unarmored-armor-class"))

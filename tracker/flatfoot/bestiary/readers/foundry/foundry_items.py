"""A Foundry item as a stat block's entry. Its stored numbers win over its description, which may be out of date."""

import re

from msgspec.structs import replace

from flatfoot.bestiary import catalog
from flatfoot.bestiary.describe import attack_text
from flatfoot.bestiary.entries.action_text import read_action
from flatfoot.bestiary.readers.common.json_node import NOTHING, Node
from flatfoot.bestiary.readers.foundry.foundry_actor import FoundryActor
from flatfoot.bestiary.readers.foundry.foundry_effects import enchanted_keys
from flatfoot.bestiary.readers.foundry.foundry_rolls import ItemRolls
from flatfoot.bestiary.readers.foundry.foundry_text import DescriptionContext, description, heading
from flatfoot.bestiary.readers.foundry.foundry_totals import caster_level, is_of_2024
from flatfoot.bestiary.readers.sheets.sheet_entries import (
    Caster,
    bundled_spell,
    cantrip_tier,
    damage_of,
    grown,
    with_damage,
)
from flatfoot.bestiary.text.prose import tidy
from flatfoot.rules.creatures.action import Action, Kind
from flatfoot.rules.damage import parse_damage
from flatfoot.rules.refusal import Refusal

_KINDS: dict[str, Kind] = {"action": "action", "bonus": "bonus", "reaction": "reaction", "legendary": "legendary"}
_KINDS |= {"mythic": "legendary", "lair": "lair"}
_UNMADE = re.compile(r"activities\[|system\.(?:ability|attack|save|damage\.(?:parts|bonus|types))")


class FoundryItem(ItemRolls):
    def __init__(self, document: Node, actor: FoundryActor) -> None:
        super().__init__(document, actor)
        self.document, self.name = document, document["name"].text
        self.html = self.system["description"].inner("value").text
        self.activation = (self.first.get("attack") or next(iter(self.activities.values()), self.system))["activation"]

    @property
    def listed(self) -> bool:
        """Whether the item is an entry of the stat block.

        Arrows and torches have attacks too, but are no entries. Nor is a spell that is there for an item to cast.
        """
        if self.type == "spell":
            return not self.document["flags.dnd5e.cachedFor"]
        return self.type in ("weapon", "feat") or (self.type == "equipment" and bool(self.attack_type))

    @property
    def unapplied_changes(self) -> list[str]:
        """The changes of its enchantments that Foundry passes on to its activities, and that are not applied here."""
        keys = enchanted_keys(self.document) if self.activities and self.document["effects"] else []
        return list(filter(_UNMADE.match, keys))

    @property
    def kind(self) -> Kind:
        if self.type == "spell":
            return "spell"
        acts = self.type == "weapon" or self.name.startswith("Multiattack") or self.attack_type
        return _KINDS.get(self.activation["type"].text, "action" if acts else "trait")

    def action(self, context: DescriptionContext) -> Action:
        if self.type == "spell" and catalog.spell(self.name, "srd51"):
            return self._spell(self._bundled_spell())
        attack, save = self.attack(), self.save(self.first.get("save", NOTHING))
        context = replace(context, system=self.system, attack=attack, saves={"": save} if save else {})
        text = description(self.html, self._with_activities(context))
        title = heading(self.name, self.system, self.activation)
        action = read_action(title, text, self.kind)
        if attack and not action.attack:
            action = read_action(title, f"{attack_text(attack)}\n{text}", self.kind)
        if self.actor.character and self.type == "weapon":
            action = replace(action, name=tidy(self.name), note="")  # "Handaxe (offhand)" is not "Handaxe"
        if attack:
            told = action.attack or attack
            forms = tuple(dict.fromkeys(attack.forms + told.forms))
            return self._spell(replace(action, attack=replace(attack, forms=forms, riders=told.riders), save=None))
        if save and not action.attack and (not action.save.damage if action.save else save.ability):
            action = replace(action, save=replace(action.save or save, damage=save.damage, half=save.half), damage="")
        return self._spell(action)

    def _bundled_spell(self) -> Action:
        actor, ability = self.actor, self.ability(self.system["ability"].text or "spellcasting")
        bonus = actor.modifiers.get(ability, 0) + actor.proficiency + actor.number(actor.system["bonuses.rsak.attack"])
        source, level = "srd52" if is_of_2024(self.document) else "srd51", caster_level(actor) or 1
        caster = Caster(bonus, actor.dc(ability), level, source)
        spell, at_first = bundled_spell(self.name, caster), bundled_spell(self.name, caster._replace(level=1))
        assert spell and at_first
        try:
            attack, save = self.attack(), self.save(self.first.get("save", NOTHING))
        except Refusal:
            return spell
        if attack and spell.attack:
            spell, own = replace(spell, attack=replace(spell.attack, bonus=attack.bonus)), attack.damage
        elif save and spell.save:
            spell, own = replace(spell, save=replace(spell.save, dc=save.dc or spell.save.dc)), save.damage
        else:
            return spell
        # Foundry stores a cantrip's damage at level 1.
        if not own or set(parse_damage(own)) == set(parse_damage(damage_of(at_first))):
            return spell
        return with_damage(spell, own if damage_of(spell) == damage_of(at_first) else grown(own, cantrip_tier(level)))

    def extra_damage(self) -> str:
        """Return what a feature that takes no action adds to a hit, or ""."""
        activity = self.first.get("damage", NOTHING)
        if self.attack_type or self.activation["type"].text not in ("", "special") or "hit" not in self.html:
            return ""
        try:
            return self.damage(activity) if activity or not self.activities else ""
        except Refusal:
            return ""

    def _with_activities(self, context: DescriptionContext) -> DescriptionContext:
        """Add the saves and damage of the activities that the description names.

        Any other may hold a formula that cannot be worked out.
        """
        named = {key: one for key, one in self.activities.items() if f"activity={key}" in self.html}
        if "attack" not in self.first and "save" not in self.first and "damage" in self.first:
            named[""] = self.first["damage"]
        saves = {key: save for key, one in named.items() if (save := self.save(one))}
        damages = {
            key: saves[key].damage if key in saves else self.damage(one)
            for key, one in named.items()
            if one["type"].value != "attack"
        }
        return replace(context, saves={**context.saves, **saves}, damages=damages) if named else context

    def _spell(self, action: Action) -> Action:
        if self.type != "spell":
            return action
        if (self.system["method"] | self.system["preparation.mode"]).text in ("innate", "atwill"):
            return replace(action, slot=0, uses=read_action(heading(self.name, self.system, NOTHING), "").uses)
        return replace(action, slot=self.system["level"].whole("The spell's level"))

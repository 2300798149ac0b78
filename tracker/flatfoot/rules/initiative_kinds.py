"""The kinds of initiative: who shares a roll, and who acts together."""

from collections.abc import Hashable

from flatfoot.rules.combatant import Combatant, unnumbered
from flatfoot.rules.ruleset import RuleSet


class IndividualInitiative:
    """Each combatant rolls once. The other kinds override what they change."""

    by_side = False  # all of a side act in one turn, in any order
    shares_rolls = False
    groups_copies = False
    rolls_each_round = False

    def sharing_key(self, who: Combatant) -> Hashable:
        """Return a key that is the same for all who share one roll."""
        return who.id


class GroupInitiative(IndividualInitiative):
    """Copies of one creature share a roll. An impostor shares that of the copies that it passes for."""

    shares_rolls = True
    groups_copies = True

    def sharing_key(self, who: Combatant) -> Hashable:
        return who.id if who.character else (unnumbered(who.alias or who.creature.name).casefold(), who.friendly)


class RerolledInitiative(IndividualInitiative):
    """Each combatant rolls again as each round begins."""

    rolls_each_round = True


class SideInitiative(IndividualInitiative):
    """Each side rolls a d6 every round."""

    by_side = True
    shares_rolls = True
    rolls_each_round = True

    def sharing_key(self, who: Combatant) -> Hashable:
        return who.friendly


INITIATIVE_KINDS = {
    "individual": IndividualInitiative(),
    "group": GroupInitiative(),
    "side": SideInitiative(),
    "reroll": RerolledInitiative(),
}


def initiative_of(rules: RuleSet) -> IndividualInitiative:
    return INITIATIVE_KINDS[rules.initiative]

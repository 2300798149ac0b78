"""The switch between one initiative for all copies of a creature and one each, which Prep and the Add panel offer."""

from flatfoot.fight.change_rules import SetRules
from flatfoot.library.shelves import RULE_SETS
from flatfoot.rules.initiative_kinds import initiative_of
from flatfoot.rules.rule_options import name_of, with_option
from flatfoot.rules.ruleset import RuleSet
from flatfoot_ui.shell.qt_session import QtSession


def can_share_initiative(rules: RuleSet) -> bool:
    return not initiative_of(rules).rolls_each_round


def switch_shared_initiative(session: QtSession) -> SetRules:
    kind = "individual" if initiative_of(session.rules).groups_copies else "group"
    rules = with_option(session.rules, "initiative", kind)
    return SetRules(rules, name_of(rules, session.library.all(RULE_SETS)))

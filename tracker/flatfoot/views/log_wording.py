"""Turns events into the lines of the GM's log."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from flatfoot.fight import events as ev
from flatfoot.fight.events import D20Roll, DiceSum, Event
from flatfoot.fight.extra_turns import TURN_ORDINALS
from flatfoot.fight.facts.field_table import FIELDS, field_named
from flatfoot.fight.facts.parse_values import switch
from flatfoot.fight.initiative.rolling import SIDES
from flatfoot.phrases import coins, counted, listed, signed
from flatfoot.rules.combat.save_modifiers import SAVE_NAMES
from flatfoot.rules.damage import UNTYPED
from flatfoot.rules.dice import Dice, parse_dice
from flatfoot.rules.features.predicate import SETTING_WORDS
from flatfoot.views.styled_text import DOT, Line, filled

Names = Mapping[int, str]
SIDING = {True: "sides with the party", False: "sides with the enemies"}
QUESTION_TOPICS = {
    "concentration": "concentration check",
    "death": "death save",
    "save": "saving throw",
    "rider": "effect of a hit",
    "morale": "morale check",
    "legendary": "legendary action",
    "lair": "lair action",
    "reminder": "reminder",
    "escape": "chance to escape",
    "rule": "effect of a rule",
    "offer": "offer",
}
_AWAY = {"": "is back", "out": "sits out", "absent": "is absent", "fled": "flees", "surrendered": "surrenders"}
_NEW_SIDE = {"character": "now a character", "ally": "now an ally", "enemy": "now an enemy"}
_MARKS = {
    "full": "^full blow^ on the {armor}: {marks} of {limit}",
    "hit": "^marks^ the {armor}: {marks} of {limit}",
    "turned": "^turned^ by the {armor}: {marks} of {limit}",
    "hand": "{armor}: {marks} of {limit} marks",
}


class Wording:
    """How one kind of event reads.

    The template, or the function that picks it, can use the event's fields and the values that `more` works out.
    """

    def __init__(self, template: str | Callable[[Any], str], **more: Callable[[Any], object]) -> None:
        self._template, self._more = template, more

    def line(self, event: Event, names: Names) -> Line:
        values = {name: _shown(name, getattr(event, name), names) for name in event.__struct_fields__}
        values.update({name: work_out(event) for name, work_out in self._more.items()})
        return filled(self._template if isinstance(self._template, str) else self._template(event), values)


def lines_of(events: Iterable[Event], names: Names) -> list[Line]:
    lines: list[Line] = []
    open_line = None  # the line that an event goes on with
    for event in events:
        kind = type(event)
        if isinstance(event, ev.Format1Line):
            lines.append(event.spans)
        elif isinstance(event, ev.HitPointsRescaled):
            lines.append(_rescaled(event, names))
        elif kind is ev.RiderAnswered:
            continue
        elif kind in ASIDES:
            lines.append(ASIDES[kind].line(event, names))
        elif kind in CONTINUATIONS and open_line is not None:
            lines[open_line] += (DOT, *CONTINUATIONS[kind].line(event, names))
        else:
            open_line = len(lines)
            lines.append((OPENINGS.get(kind) or CONTINUATIONS[kind]).line(event, names))
    return lines


def events_through_line(events: list[Event], names: Names, line: int) -> list[Event]:
    """Return a step's events up to the one that starts this line of it, counted from 0."""
    opening = bisect_right(range(len(events)), line, key=lambda n: len(lines_of(events[: n + 1], names)))
    return events[: opening + 1]


def _shown(field: str, value: Any, names: Names) -> object:
    if field == "whom":
        return listed([names.get(who, "") for who in value])
    if field in ("who", "by", "other"):
        return names.get(value, "")
    if isinstance(value, DiceSum):
        return _dice_arithmetic(value)
    if isinstance(value, D20Roll):
        return _d20_arithmetic(value) + str(value.total)
    return "" if value is None else value


def _faces(roll: DiceSum) -> str:
    return f"{Dice(parse_dice(roll.dice).groups)} ({', '.join(map(str, roll.faces))})"


def _dice_arithmetic(roll: DiceSum) -> str:
    """Return what leads up to a total, such as "2d8 (3, 4) + 2 = "."""
    dice = parse_dice(roll.dice)
    if roll.scale > 1:
        average = f" (average {dice.average})" if dice.groups else ""
        return f"{dice}{average} ÷ {roll.scale} = "
    return f"{_faces(roll)}{signed(dice.modifier)} = "


def _d20_arithmetic(roll: D20Roll) -> str:
    if not roll.faces:
        return ""
    text = f"d20 ({', '.join(map(str, roll.faces))})"
    if len(roll.faces) > 1:
        text += f" keeps {roll.face}"
    if roll.bonus_dice:
        text += f"{signed(roll.bonus)} ({roll.bonus_dice})"
    return f"{text}{signed(roll.modifier)} = "


def _damage_arithmetic(event: ev.DamageRolled) -> str:
    if not event.roll:
        return ""
    modifier = parse_dice(event.roll.dice).modifier
    pieces = [f"{event.maximized} max"] if event.maximized else []
    if event.roll.faces:
        pieces.append(_faces(event.roll))
    if not pieces:
        return f"{modifier} × {event.factor} = "
    text = " + ".join(pieces) + signed(modifier)
    return f"({text}) × {event.factor} = " if event.factor > 1 else f"{text} = "


def _initiative_arithmetic(event: ev.InitiativeSet) -> str:
    if isinstance(event.roll, D20Roll):
        return _d20_arithmetic(event.roll)
    return _dice_arithmetic(event.roll) if event.roll else ""


def _rescaled(event: ev.HitPointsRescaled, names: Names) -> Line:
    changes = [f"{names[who]} {a} → {b}" for who, a, b in zip(event.whom, event.before, event.after, strict=True)]
    if event.more:
        changes.append(f"and {event.more:,} more")
    return (("", "Hit points: "), ("", ", ".join(changes)))


def _fact(key: str, text: str) -> str:
    field = field_named(key)
    if field == "side":
        return _NEW_SIDE[text]
    if field == "turned":
        return SIDING[not switch(key, text)]
    if field == "color":
        return f"tagged {text}" if text else "no color tag"
    if field == "alias":
        return f"shown as {text}" if text else "no alias"
    if FIELDS[field].kind != "switch":
        return f"{key} {text or 'not stated'}"
    if switch(key, text):
        return key
    return "revealed" if field == "concealed" else f"{key} off"


def _attack(event: ev.Attacked) -> str:
    if not event.names_attacker:
        return "*{who}*"
    return "*{by}* → *{who}* · {action}" if event.action else "*{by}* → *{who}*"


def _save(event: ev.SaveBegan) -> str:
    if event.holds:
        return "*{who}*: {save} save to hold {holds}"
    return "*{who}*: {save} save to end {ends}" if event.ends else "*{who}*: {save} save"


def _adjusted_by(event: ev.DamageAdjusted) -> str:
    reasons = [event.by_armor, "halved" if event.halved else ""]
    return ", ".join(filter(None, reasons)) or "the least that a hit deals"


def _drained(event: ev.MaximumDrained) -> str:
    if not event.amount:
        return "nothing is drained"
    return "its maximum falls by {amount}" if event.after is None else "maximum {before} → *{after}*"


def _hit_dice_left(event: ev.HitDiceLeft) -> str:
    if event.count < 0:
        return "no hit dice were left"
    return "1 hit die left" if event.count == 1 else "{count} hit dice left"


def _more_tallies(event: ev.Tallied) -> str:
    counts = {"crit": event.crits, "armor mark": event.marks, "armor step": event.steps}
    return "".join(f", {counted(count, noun)}" for noun, count in counts.items() if count)


def _revision(event: ev.StepRevised) -> str:
    return "^Amended:^ {detail}{changes}" if event.how == "amended" else "^{verb}:^ {title}{changes}"


def _if(field: str, text: str) -> Callable[[Any], str]:
    """Return a function that gives the text, with the field in its braces, when that field is set."""
    return lambda event: text.format(value) if (value := getattr(event, field)) else ""


# Events that start a line.
OPENINGS: dict[type[Event], Wording] = {
    ev.RulesChosen: Wording("Rules: *{name}*"),
    ev.RulesUnchanged: Wording("The rules are as they were"),
    ev.RuleChanged: Wording(
        "Rule *{key}* is now *{value}*{idle}", idle=_if("idle", " · it has no effect under the other rules in force")
    ),
    ev.Mentioned: Wording("*{who}*"),
    ev.Joined: Wording(
        "*{whom}* {joins} the {what}",
        joins=lambda e: "joins" if len(e.whom) == 1 else "join",
        what=lambda e: "party" if e.party else "fight",
    ),
    ev.Left: Wording(lambda e: "*{whom}* leaves the fight" if len(e.whom) == 1 else "*{whom}* leave the fight"),
    ev.WentAway: Wording("*{who}* {goes}", goes=lambda e: _AWAY[e.away]),
    ev.Renamed: Wording("*{old}* is now *{who}*"),
    ev.ConcealmentChanged: Wording(
        lambda e: "*{old_names}*: {what} · now {whom}" if e.old_names else "*{whom}*: {what}",
        what=lambda e: "concealed" if e.concealed else "revealed",
    ),
    ev.ChangedSides: Wording("*{who}*: {what}{again}", what=lambda e: SIDING[e.friendly], again=_if("again", " again")),
    ev.HitPointsRolled: Wording("*{who}*: hit points {roll}*{total}*"),
    ev.WaveArrived: Wording("A wave arrives: ^{label}^"),
    ev.WaveSentBack: Wording("*{label}* waits for round {round} again"),
    ev.WaveDelayed: Wording("A wave waits, because the fight is full: *{label}*"),
    ev.InitiativeSet: Wording(
        lambda e: "*{whom}*: initiative {sum}*{total}*" if e.side is None else "*{side}*: initiative {sum}*{total}*",
        side=lambda e: SIDES.get(e.side),
        sum=_initiative_arithmetic,
        total=lambda e: "none" if e.total is None else e.total,
    ),
    ev.SidesTied: Wording("The sides are tied: they act at the same time, and whoever falls still strikes"),
    ev.MovedInOrder: Wording(lambda e: "*{who}* goes after {other}" if e.after else "*{who}* goes before {other}"),
    ev.Surprised: Wording("*{whom}*: ^surprised^"),
    ev.RoundBegan: Wording("^Round {round}^"),
    ev.TurnBegan: Wording("*{who}*'s turn"),
    ev.ExtraTurnBegan: Wording("*{who}*'s {nth} turn", nth=lambda e: TURN_ORDINALS[e.number]),
    ev.TurnsSpentInVolley: Wording("*{whom}*: passed over, having attacked in the volley"),
    ev.SideBegan: Wording("*{side}* act", side=lambda e: SIDES[e.friendly]),
    ev.TurnLost: Wording("*{who}* is surprised and loses the turn"),
    ev.TurnDelayed: Wording("*{who}* delays"),
    ev.TurnGivenBack: Wording("Back to *{who}*'s turn, round {round}"),
    ev.ActionUsed: Wording("*{who}* uses `{action}`"),
    ev.FormTaken: Wording("*{who}* takes a form: *{shape}*{temp}", temp=_if("temp", " · {} temporary hit points")),
    ev.FormLeft: Wording("*{who}* is no longer in the form of {shape}"),
    ev.Summoned: Wording("*{who}* summons{spell}", spell=_if("spell", ", for as long as {} lasts")),
    ev.TooManyTargets: Wording(
        "*{who}*: {action} takes at most {most} at that level, but goes on", most=lambda e: counted(e.most, "target")
    ),
    ev.Foiled: Wording("*{who}*: {ward} · |the attack is lost|, unless it takes another target"),
    ev.SpellLost: Wording(
        lambda e: (
            "*{who}*: {rule} · {spell} " + ("|takes effect only if cast again next turn|" if e.delayed else "|fails|")
        )
    ),
    ev.DoneThoughForbidden: Wording("*{who}*: `{rule}` allows no {what}, and this goes ahead anyway"),
    ev.ReachedAlready: Wording("`{label}` has already acted on *{who}* in this turn"),
    ev.SavedAlready: Wording("*{who}* has already saved against `{label}` in this turn"),
    ev.ContestRolled: Wording("*{who}*: {check} check in a contest"),
    ev.SpellCheckBegan: Wording("*{who}*: spellcasting check against {spell}"),
    ev.SpellCountered: Wording("*{who}*'s {spell} is |countered|"),
    ev.SlotUsed: Wording("*{who}* casts {action} at level {level}"),
    ev.Unaffected: Wording("*{who}* is not affected by {action}"),
    ev.UsedWithNoneLeft: Wording("*{who}* has no {action} left, and uses it anyway"),
    ev.AttackHeldBack: Wording("*{who}* still has {action} to use"),
    ev.EntryLeftOut: Wording("*{who}* leaves out {action}: {reason}"),
    ev.UseRegained: Wording("*{who}* regains {action}"),
    ev.UsesLeftSet: Wording("*{who}*: {name} · {left} of {most} left"),
    ev.RechargeRolled: Wording(
        "*{who}*: `{action}` · d6 ({face}) · |{verdict}|", verdict=lambda e: "recharged" if e.recharged else "not yet"
    ),
    ev.AreaEffectBegan: Wording("*{name}*"),
    ev.VolleyEnded: Wording(
        "*{who}* faced a volley of {attackers}: {hits}{not_needed}",
        hits=lambda e: counted(e.hits, "hit"),
        not_needed=_if("not_needed", ", {} not needed"),
    ),
    ev.FreeRollMade: Wording("{label}{roll}*{total}*", label=_if("label", "{}: ")),
    ev.Attacked: Wording(_attack),
    ev.SaveBegan: Wording(_save, save=lambda e: SAVE_NAMES[e.ability]),
    ev.DeathSaveMade: Wording(lambda e: "*{who}*: death save · {roll}" if e.roll else "*{who}*: death save"),
    ev.MoraleChecked: Wording("*{whom}*: morale"),
    ev.QuestionLapsed: Wording(
        "*{who}*: {topic}{label} lapses unanswered",
        topic=lambda e: QUESTION_TOPICS[e.kind],
        label=_if("label", " ({})"),
    ),
    ev.QuestionDismissed: Wording("*{who}*: {topic} dismissed", topic=lambda e: QUESTION_TOPICS[e.kind]),
    ev.DeferredDamageTaken: Wording("*{who}* takes the turn's hits together"),
    ev.HealingPrevented: Wording("*{who}* regains nothing ({trait})"),
    ev.NearnessSet: Wording(
        "*{who}* is {near} {whom}{others}",
        near=lambda e: "near" if e.near else "apart from",
        others=lambda e: "" if e.whom else "everyone",
    ),
    ev.SettingChanged: Wording(
        lambda e: "The fight is {where}" if e.on else "The fight is no longer {where}",
        where=lambda e: SETTING_WORDS.get(e.setting, e.setting),
    ),
    ev.ChainStopped: Wording("*{who}*: {rule} is not played, since rules keep setting each other off ({depth} deep)"),
    ev.HeadsChanged: Wording(
        lambda e: "*{who}* " + ("loses a head" if e.change < 0 else "grows {change} heads") + ", and has *{heads}*"
    ),
    ev.BecameTwo: Wording("*{who}* splits, and *{other}* joins it: *{hp}* hit points each"),
    ev.TableRolled: Wording("*{who}*: {rule}, {die} shows *{face}*"),
    ev.EffectActed: Wording("*{who}*: {label}"),
    ev.Healed: Wording("*{who}* heals {roll}*{amount}*"),
    ev.TooLateToHeal: Wording(
        "*{who}* is dead, and {gains} nothing", gains=lambda e: "gains" if e.temporary else "regains"
    ),
    ev.TempGained: Wording(
        "*{who}* gains {roll}*{amount}* temporary hit {points}", points=lambda e: "point" if e.amount == 1 else "points"
    ),
    ev.ArmorRepaired: Wording(
        "*{who}*'s {armor} is whole again{price}", price=lambda e: f", for {coins(e.price)}" if e.price else ""
    ),
    ev.NothingToRepair: Wording("*{who}* has nothing to repair"),
    ev.AlreadyArmored: Wording("*{who}*: wears {armor} already"),
    ev.EffectGained: Wording("*{who}*: `{label}`{duration}", duration=_if("duration", " {}")),
    ev.TooLarge: Wording("*{who}* is too large for `{label}`"),
    ev.EscapeTried: Wording("*{who}* tries to escape"),
    ev.OngoingDamageStopped: Wording("The damage each turn from `{label}` stops on *{who}*"),
    ev.MarginUnknown: Wording("Yours to apply: *{who}* is also `{label}` if that save failed by {margin} or more"),
    ev.RestSpoiled: Wording("*{who}* gains nothing from the rest: `{label}`"),
    ev.NeedUnmet: Wording("{action} needs {needs}, and goes ahead anyway"),
    ev.TimePassed: Wording("^Time passes: {time}^"),
    ev.ImmuneToEffect: Wording("*{who}* is immune to `{label}`"),
    ev.EffectEnded: Wording("`{label}` ends on *{who}*"),
    ev.StaysProne: Wording("*{who}* is unconscious, and stays prone"),
    ev.ConcentrationBegan: Wording("*{who}* concentrates on `{label}`"),
    ev.ConcentrationEnded: Wording("*{who}* no longer concentrates on `{label}`"),
    ev.EncounterBegan: Wording(lambda e: "*{name}*: {notes}" if e.notes else "*{name}*: a prepared fight"),
    ev.FightParked: Wording("*{title}*: parked, to be resumed from the Fight menu or Prep"),
    ev.FightResumed: Wording("*{title}*: resumed{round}", round=_if("round", " in round {}")),
    ev.FightEnded: Wording(
        "^The fight is over^{rounds}", rounds=lambda e: f" after {counted(e.rounds, 'round')}" if e.rounds else ""
    ),
    ev.Tallied: Wording(
        lambda e: ("*The enemies*" if e.who is None else "*{who}*") + " dealt {dealt}, took {taken}{more}",
        more=_more_tallies,
    ),
    ev.StillDying: Wording("*{who}* is ~still dying~: {successes} saved, {failures} failed"),
    ev.XpEarned: Wording(
        lambda e: "*{xp:,} XP*" if e.each is None else "*{xp:,} XP*, {each:,} each{retainers}",
        retainers=_if("retainers_each", ", {:,} for a retainer"),
    ),
    ev.Rested: Wording(lambda e: "^Long rest^" if e.long else "^Short rest^"),
    ev.EnemiesRested: Wording(
        "~The enemies rest too:~ *{whom}* · {what}",
        what=lambda e: "hit points and uses are restored" if e.long else "abilities that recharge are restored",
    ),
    ev.SampleOpened: Wording(
        "A sample fight. Click a target, then an action at the right, or type the damage. Space passes the turn. "
        "Undo takes the whole sample away."
    ),
    ev.StepRevised: Wording(
        _revision, verb=lambda e: e.how.capitalize(), changes=lambda e: "".join(f" · {one}" for one in e.differences)
    ),
    ev.StepLeftOut: Wording(lambda e: "~Left out:~ {title} · {reason}" if e.reason else "`Dropped: {title}`"),
    ev.CampaignRescued: Wording("|Put together from what could be read and the last backup. Undo starts here.|"),
    ev.EntryUnreadable: Wording("~This part of the log could not be read.~"),
}

# Events that go on with the line before, after a dot.
CONTINUATIONS: dict[type[Event], Wording] = {
    ev.EscapeSettled: Wording(lambda e: "|escapes|" if e.passed else "|still held|"),
    ev.FactsChanged: Wording("{facts}", facts=lambda e: ", ".join(_fact(*f) for f in e.facts) or "a new stat block"),
    ev.FallenStillStrike: Wording("the sides are tied, so {whom} can still strike"),
    ev.AttackRolled: Wording(
        lambda e: ("natural {face}" if e.roll.face in (1, 20) else "{roll}") + " against {defense_name} {defense}",
        face=lambda e: e.roll.face,
    ),
    ev.AttackHit: Wording(lambda e: "^critical^" if e.critical else "|hit|"),
    ev.DecoyRolled: Wording(
        "{label} {dice} ({faces}): {whom_it_meets}",
        faces=lambda e: ", ".join(map(str, e.faces)),
        whom_it_meets=lambda e: "a duplicate" if e.turned else "the real one",
    ),
    ev.PoolRolled: Wording("{roll}*{amount}* hit points"),
    ev.DecoyDestroyed: Wording("|a duplicate is destroyed|, {left} left"),
    ev.SpellCheckSettled: Wording(lambda e: "|passes|" if e.passed else "|fails|"),
    ev.AttackMissed: Wording("|miss|"),
    ev.SaveNotAllowed: Wording("no roll is allowed"),
    ev.SaveRolled: Wording("{roll} against {target}"),
    ev.SaveSettled: Wording(lambda e: "|saves|" if e.passed else "|fails|"),
    ev.SavedByRule: Wording("|{rule}|"),
    ev.MoraleRolled: Wording("{roll}{total} against {scores}"),
    ev.MoraleHeld: Wording("|holds|"),
    ev.MoraleBroke: Wording("~{whom} {away}~"),
    ev.DamageRolled: Wording(
        "{sum}*{amount}* {type}", sum=_damage_arithmetic, type=lambda e: "damage" if e.type == UNTYPED else e.type
    ),
    ev.AboveMaximum: Wording("above the usual maximum of {most}"),
    ev.NoDamageListed: Wording("its entry lists no damage"),
    ev.NoDamageTaken: Wording("no damage"),
    ev.DamageAdjusted: Wording("{why}: *{amount}*", why=_adjusted_by),
    ev.ArmorStopped: Wording(
        "{label} {sum}stops {stopped}", sum=lambda e: _dice_arithmetic(e.roll).removesuffix("= ") if e.roll else ""
    ),
    ev.DamageReduced: Wording("DR stops {amount}"),
    ev.DamageResisted: Wording("{responses} {type}: {amount}", responses=lambda e: " and ".join(e.responses)),
    ev.DamageDivided: Wording("{damage}{type} ÷ {divisor} = *{lost}*", type=_if("type", " {}")),
    ev.DamageDeferred: Wording("{amount} waits for the end of the turn"),
    ev.NothingLost: Wording(lambda e: "already dead" if e.already_dead else "no loss"),
    ev.TempAbsorbed: Wording("temporary {before} → {after}"),
    ev.HitPointsChanged: Wording("hp {before} → *{after}*"),
    ev.DamageCounted: Wording("has taken *{lost}*"),
    ev.WeaponCorroded: Wording(lambda e: "−{penalty} to {roll}" + (", and ~it is destroyed~" if e.destroyed else "")),
    ev.ScoreDrained: Wording(lambda e: "{ability} falls by {amount}" + ("" if e.left is None else ", to *{left}*")),
    ev.MaximumDrained: Wording(_drained),
    ev.LifeStateChanged: Wording("~{state}~"),
    ev.AlreadyDown: Wording("already {state}"),
    ev.BackUp: Wording("|back up|"),
    ev.DeathSavesCounted: Wording("{successes} saved, {failures} failed"),
    ev.ExtraPaid: Wording(lambda e: "{name}, with a level {slot} slot" if e.slot else "{name}"),
    ev.RuleApplied: Wording("{reasons}"),
    ev.KeptAlive: Wording(lambda e: "{trait} leaves it at *{hp}*" if e.hp else "{trait}: it does not die yet"),
    ev.HealedBy: Wording("{label}"),
    ev.TempDidNotStack: Wording("they do not stack, so it has {has}"),
    ev.HitDiceLeft: Wording(_hit_dice_left),
    ev.ArmorMarked: Wording(lambda e: _MARKS[e.cause]),
    ev.ArmorStepRegained: Wording("{armor} now ^{state}^"),
    ev.RiderQuoted: Wording("{text}"),
}

# Events that get a line to themselves, under the line that they interrupt.
ASIDES: dict[type[Event], Wording] = {
    ev.YoursQuoted: Wording(
        lambda e: "^Yours to apply^ · *{action}:* {text}" + (" `And {more} more in the stat block.`" if e.more else "")
    ),
    ev.ArmorStepLost: Wording("~Armor worn down:~ *{who}*'s {armor} drops a step, and is now ~{state}~"),
}

"""The verbs for prepared and parked fights."""

from collections.abc import Mapping

from flatfoot.commands.combatant_names import squeezed
from flatfoot.commands.requests import Verb
from flatfoot.commands.words import Words
from flatfoot.encounters.parking import Park, Resume, free_slot, parked_fights, resuming
from flatfoot.encounters.run_encounter import RunEncounter
from flatfoot.fight.facts.parse_values import whole
from flatfoot.library.encounter import read_outline
from flatfoot.library.shelves import ENCOUNTERS, Library
from flatfoot.phrases import listed
from flatfoot.rules.refusal import Refusal, quoted, unknown


def _fitting(what: str, typed: str, names: Mapping[str, str]) -> list[str]:
    """The keys of those with this name, or else of those whose name starts so."""
    wanted, known = squeezed(typed), {key: squeezed(name) for key, name in names.items()}
    exact = [key for key, name in known.items() if name == wanted]
    if found := exact or [key for key, name in known.items() if name.startswith(wanted)]:
        return found
    raise unknown(what, typed, dict.fromkeys(names.values()))


def encounter_key(typed: str, library: Library) -> str:
    """Return the id of the one prepared encounter that a name, or a folder and name, means."""
    outlines = library.all(ENCOUNTERS).skimmed(read_outline)
    paths = {key: f"{one.folder}/{one.name}" if one.folder else one.name for key, one in outlines.items()}
    by_path = [key for key, path in paths.items() if squeezed(path) == squeezed(typed)]
    found = by_path or _fitting("encounter", typed, {key: one.name for key, one in outlines.items()})
    if len(found) > 1:
        raise Refusal(f"{quoted(typed)} could be {listed(sorted(quoted(paths[key]) for key in found), 'or')}.")
    return found[0]


def _run(words: Words) -> RunEncounter:
    typed = words.until(lambda word: word.startswith("stealth="), "the encounter")
    stealth = whole("The Stealth total", words.take("").partition("=")[2], -100, 100) if words else None
    key = encounter_key(typed, words.library)
    return RunEncounter(words.library.all(ENCOUNTERS)[key], free_slot(words.library), stealth, key=key)


def _resume(words: Words) -> Resume:
    titles = {key: parked.title for key, parked in parked_fights(words.library)}
    if not titles:
        raise Refusal("No fight is parked.")
    return resuming(_fitting("parked fight", words.rest("") if words else "", titles)[0], words.library)


VERBS = (
    Verb(
        "run ENCOUNTER [stealth=N]",
        "Adds a prepared encounter's creatures, parking a fight in progress. `stealth` is an ambush's total.",
        _run,
    ),
    Verb("park", "Sets the fight aside. The party keeps its wounds and wear.", lambda w: Park(free_slot(w.library))),
    Verb("resume [NAME]", "Puts a parked fight back: the latest, unless one is named.", _resume),
)

"""What the command bar shows while a line is being typed."""

from flatfoot.commands.completion import completions
from flatfoot.commands.lookup import Match, look_up
from flatfoot.commands.parser import VERBS, is_blank, parse
from flatfoot.commands.preview import preview
from flatfoot.commands.requests import AskOdds
from flatfoot.commands.words import Incomplete
from flatfoot.fight.command import Command
from flatfoot.fight.state import Fight
from flatfoot.library.shelves import Library
from flatfoot.rules.refusal import Refusal
from flatfoot.views.styled_text import Line


def without_slash(text: str) -> str:
    """Return the line without a leading slash, which is the bar's key and a habit from chat programs."""
    return text.removeprefix("/")


def hints_for(text: str, fight: Fight, library: Library) -> tuple[list[str], Line]:
    """Return the line's completions, and a hint: what Enter would do, or else what is still wrong with it."""
    if is_blank(text):
        return [], ()
    offers = completions(text, fight, library)
    try:
        request = parse(text, fight, library)
        if isinstance(request, Command | AskOdds):
            return offers, preview(fight, request.attack if isinstance(request, AskOdds) else request)
    except Refusal as refusal:
        if matches := look_up(text, fight.rules, library):
            return [*offers, *(match.name for match in matches)], _lookup_hint(text, offers, matches)
        others = [offer[text.rfind(" ") + 1 :] for offer in offers if offer != text]
        if others and not text.endswith(" "):
            return offers, (("", "Tab: "), ("plain", "  ·  ".join(others)))
        return offers, (("" if isinstance(refusal, Incomplete) else "error", str(refusal)),)
    verb = VERBS.get(text.split()[0].lower())
    return offers, (("", verb.help.replace("`", "") if verb else ""),)


def _lookup_hint(text: str, commands: list[str], matches: list[Match]) -> Line:
    """Return what Enter would look up, and what Tab would complete."""
    first, *others = matches
    hint: Line = (("", "Enter looks up the "), ("", f"{first.kind} "), ("strong", first.name))
    if verb := VERBS.get(text.strip().lower()):
        return (("plain", verb.usage), ("", " · "), *hint)
    if names := [*commands, *(match.name for match in others)]:
        hint += (("", " · Tab: "), ("plain", "  ·  ".join(names)))
    return hint

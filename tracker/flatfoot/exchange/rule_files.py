"""Rule sets as TOML files, to pass from one table to another."""

from pathlib import Path
from unicodedata import normalize

from flatfoot.exchange.import_files import text_of
from flatfoot.rules.refusal import Refusal
from flatfoot.rules.rule_options import from_toml
from flatfoot.rules.ruleset import RuleSet

_LARGEST = 100_000  # bytes; every setting together takes about 1,000


def read_rules(path: Path) -> RuleSet:
    try:
        with path.open("rb") as file:
            data = file.read(_LARGEST + 1)
    except OSError as error:
        raise Refusal(f"Could not read {path}: {error.strerror or error}.") from None
    if len(data) > _LARGEST:
        raise Refusal(f"{path.name} is too large to be a rule file.")
    if (text := text_of(data)) is None:
        raise Refusal(f"{path.name} is not text, so it is no rule file.")
    # Rules that were passed on in a chat come with code fences and no-break spaces.
    lines = normalize("NFKC", text).splitlines()
    return from_toml("\n".join("" if line.startswith("```") else line for line in lines))

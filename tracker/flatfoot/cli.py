"""The `flatfoot` program. Only opening the window loads Qt, and each subcommand loads only what it needs."""

import argparse
import gc
import io
import os
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from flatfoot.rules.refusal import Refusal

SUBCOMMANDS = ("play", "bestiary", "import", "self-test")


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if len(words) <= 1 and not any(word in SUBCOMMANDS or word.startswith("-") for word in words):
        gc.disable()  # collecting among the new modules would cost 15 ms; the window then collects by itself
        from flatfoot_ui.app.launch import launch

        return launch(Path(words[0]) if words else None)
    for stream in (sys.stdin, sys.stdout):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8-sig" if stream is sys.stdin else "utf-8", errors="replace")
    import signal

    arguments = _parser().parse_args(words)
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # unwinding leaves no journal behind
    try:
        return int(arguments.run(arguments))
    except Refusal as refusal:
        print(f"flatfoot: {refusal}", file=sys.stderr)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python reports it again at exit
    except KeyboardInterrupt:
        return 130
    return 1


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(f"flatfoot {version('flatfoot')}")
        parser.exit()


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="flatfoot",
        usage="flatfoot [CAMPAIGN]\n       flatfoot {play,bestiary,import,self-test} ...",
        description="A combat tracker for the GM. Alone, or with a campaign file, it opens the window.",
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="print the version")
    commands = parser.add_subparsers(required=True, prog="flatfoot", title="commands")

    play = commands.add_parser("play", help="run commands from a script or standard input, and print the log")
    play.add_argument("script", nargs="?", type=Path, metavar="SCRIPT")
    play.add_argument("--campaign", type=Path, metavar="FILE", help="create or resume this file; else keep nothing")
    play.add_argument("--seed", type=int, metavar="N", help="roll the same dice every time")
    play.set_defaults(run=_play)

    bestiary = commands.add_parser("bestiary", help="list the bundled creatures")
    bestiary.add_argument("words", nargs="*", metavar="WORDS")
    bestiary.add_argument("--source", choices=("srd51", "srd52", "bfrpg"))
    bestiary.set_defaults(run=_bestiary)

    import_ = commands.add_parser("import", help="show the creatures in a file, or store them in a campaign")
    import_.add_argument("file", type=Path, metavar="FILE")
    import_.add_argument("--campaign", type=Path, metavar="FILE", help="store them here")
    import_.set_defaults(run=_import)
    for command in (play, bestiary, import_):
        command.add_argument("--json", action="store_true", help="print JSON")
    for command in (bestiary, import_):
        command.add_argument("--shares", action="store_true", help="count what is played, and what is yours to apply")
    self_test = commands.add_parser("self-test", help="try each part of this installation, in a window of its own")
    self_test.set_defaults(run=_self_test)
    return parser


def _self_test(_: argparse.Namespace) -> int:
    gc.disable()  # or a Qt object could be freed on one of the other threads
    from flatfoot_ui.app.self_test import self_test

    return self_test()


def _play(arguments: argparse.Namespace) -> int:
    from flatfoot.play_script import opened, play, script_lines

    lines: Iterable[str] = script_lines(arguments.script) if arguments.script else sys.stdin
    with opened(arguments.campaign, arguments.seed) as campaign:
        return not play(campaign, lines, as_json=arguments.json)


def _bestiary(arguments: argparse.Namespace) -> int:
    from flatfoot.bestiary import catalog
    from flatfoot.bestiary.creature_listing import listing

    found = catalog.search(" ".join(arguments.words), catalog.entries(arguments.source), "srd51")
    if not found and not arguments.json:
        raise Refusal("No creature has such a name.")
    print(listing([catalog.load(entry) for entry in found], as_json=arguments.json, as_shares=arguments.shares))
    return 0


def _import(arguments: argparse.Namespace) -> int:
    from flatfoot.bestiary.creature_listing import listing
    from flatfoot.exchange.import_files import read_path
    from flatfoot.exchange.import_plan import known_creatures, plan
    from flatfoot.exchange.import_result import encounter_lines, reports
    from flatfoot.play_script import opened

    exists = arguments.campaign and arguments.campaign.exists()
    imported = None if exists else read_path(arguments.file)  # a refused file must leave no new campaign
    with opened(arguments.campaign) as campaign:
        imported = imported or read_path(arguments.file, known=known_creatures(campaign.fight, campaign.library))
        notes = [*encounter_lines(imported), *reports(imported)]
        if arguments.campaign:
            planned = plan(imported, campaign.fight, campaign.library)
            campaign.perform(planned.command())
            notes += [f"{f.name}: not stored: {f.cause}" for f in planned.failures if f not in imported.failures]
            notes += [f"{item.name}: {note}" for item in planned.items for note in item.conflicts]
            notes.append(planned.summary())
    print(listing([built.creature for built in imported.creatures], as_json=arguments.json, as_shares=arguments.shares))
    for note in notes:
        print(note, file=sys.stderr)
    return 0

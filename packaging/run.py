"""Set Flatfoot up in .venv if need be, and run it. Needs nothing but Python.

python3 packaging/run.py [ARGS]        flatfoot ARGS; with none, the window
python3 packaging/run.py open [FILE]   the window, which then outlives the terminal
python3 packaging/run.py test [ARGS]   the tests; ARGS go to pytest
python3 packaging/run.py bench [ARGS]  the benchmarks; ARGS go to pytest
python3 packaging/run.py check         lint, formatting, types and layers
python3 packaging/run.py manual        redraws the manual's pictures, and rewrites its reference
python3 packaging/run.py bundle        the desktop bundle, in dist/
python3 packaging/run.py installer     the Windows installer, in dist/; on Windows, or on Debian through Wine
python3 packaging/run.py wine ARGS     this launcher with ARGS, under Wine
"""

import sys

# This file keeps to syntax that Python 3.5 can read, so that an old one gets as far as this message.
if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit(
        "Flatfoot needs Python 3.11 or newer, and this is Python " + sys.version.split()[0] + ". "
        "Install a newer one from python.org, and run this again with it."
    )

import os
import subprocess
import tempfile
from pathlib import Path

import system_packages
from environment import Environment, SetupError, say

ROOT = Path(__file__).resolve().parent.parent
CHECKS = (
    ("ruff check", ["-m", "ruff", "check"]),
    ("ruff format --check", ["-m", "ruff", "format", "--check"]),
    ("mypy", ["-m", "mypy"]),
    ("lint-imports", ["-c", "from importlinter.cli import lint_imports_command; lint_imports_command()"]),
)


def main(args: list[str]) -> int:
    environment = Environment(ROOT)
    jobs = {job.__name__: job for job in (test, bench, check, manual, bundle, installer, wine)}
    jobs["open"] = open_window
    try:
        if args and args[0] in jobs:
            return jobs[args[0]](environment, args[1:])
        return start(environment, args)
    except SetupError as error:
        say(str(error))
        return 1
    except KeyboardInterrupt:
        return 130


def prepare(environment: Environment, args: list[str]) -> None:
    try:
        environment.update()
    except SetupError as error:
        # A failed update must not cancel game night.
        if not environment.has_worked():
            raise
        say(str(error))
        say("Starting with what was installed before.")
    if wants_window(args):
        system_packages.provide(system_packages.WINDOW, required="WAYLAND_DISPLAY" not in os.environ)


def start(environment: Environment, args: list[str]) -> int:
    prepare(environment, args)
    command = [str(environment.program("flatfoot")), *args]
    if os.name == "posix":
        # Becoming the program lets signals and the exit status pass straight through.
        os.execv(command[0], command)
    return subprocess.call(command)


def open_window(environment: Environment, args: list[str]) -> int:
    """Start the window apart from the terminal, so that a starter's can close. If it fails at once, show why."""
    prepare(environment, [])
    command = [str(environment.program("flatfoot-window")), *args]
    with tempfile.TemporaryFile() as said:
        window = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=said, stderr=said, start_new_session=True)
        try:
            status = window.wait(3)
        except subprocess.TimeoutExpired:
            return 0
        said.seek(0)
        sys.stderr.write(said.read().decode(errors="replace"))
        return status


def wants_window(args: list[str]) -> bool:
    """A bare word such as `play` is a command for the terminal. An option or a file is for the window."""
    if {"-h", "--help", "--version"} & set(args):
        return False
    return not (args and args[0].isalpha() and not Path(args[0]).is_file())


def test(environment: Environment, args: list[str]) -> int:
    return pytest(environment, ["-n", "auto", *args])


def bench(environment: Environment, args: list[str]) -> int:
    return pytest(environment, ["benchmarks", *args])


def pytest(environment: Environment, args: list[str]) -> int:
    environment.update("dev")
    system_packages.provide(system_packages.WINDOW + system_packages.TESTS)
    return environment.run(["-P", "-m", "pytest", *args])


def manual(environment: Environment, args: list[str]) -> int:
    environment.update()
    system_packages.provide(system_packages.WINDOW + system_packages.TESTS)
    return environment.run(["packaging/manual.py", *args])


def check(environment: Environment, args: list[str]) -> int:
    if args:
        raise SetupError("`check` takes no arguments.")
    environment.update("dev")
    failed = []
    for name, command in CHECKS:
        say("Running " + name)
        if environment.run(command):
            failed.append(name)
    say("Failed: " + ", ".join(failed) if failed else "All checks passed.")
    return 1 if failed else 0


def bundle(environment: Environment, args: list[str]) -> int:
    if args:
        raise SetupError("`bundle` takes no arguments.")
    environment.update("bundle")
    system_packages.provide(system_packages.WINDOW + system_packages.BUNDLE)
    return environment.run([str(ROOT / "packaging" / "bundle.py")])


def installer(environment: Environment, args: list[str]) -> int:
    from installer import build

    if args:
        raise SetupError("`installer` takes no arguments.")
    build(environment)
    return 0


def wine(environment: Environment, args: list[str]) -> int:
    from wine import wine

    extra = {"test": "dev", "bench": "dev", "check": "dev", "bundle": "bundle"}.get(args[0] if args else "")
    with wine(environment, extra) as windows:
        return windows.launch(args)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

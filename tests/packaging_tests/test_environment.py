"""When the launcher installs. A stand-in for pip records each call and leaves what pip would."""

import pytest
from environment import COMPILED, Environment, SetupError, explain_failure, try_lock
from supported import System

PYPROJECT = """
build-system.requires = ["hatchling"]
project.dependencies = ["msgspec"]
project.optional-dependencies.dev = ["pytest"]
"""


def write(path, text=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


class Recorded(Environment):
    failing = None

    def steps(self, extra=None):
        self.done = []
        self.update(extra)
        return self.done

    def _create(self):
        self.done.append("create")
        write(self.python)

    def pip(self, verb, args):
        step = "content" if "--editable" in args else "dev" if "pytest" in args else "libraries"
        if step == self.failing:
            raise SetupError(step)
        self.done.append(step)
        assert ("--no-index" if step == "content" else "--constraint") in args
        assert step == "content" or "--only-binary=:all:" in args
        if step == "content":
            write(self.program("flatfoot"))
            write(self.root / COMPILED / "srd51")


@pytest.fixture
def fresh(tmp_path):
    write(tmp_path / "checkout/pyproject.toml", PYPROJECT)
    return Recorded(tmp_path / "checkout")


@pytest.fixture
def ready(fresh):
    fresh.steps()
    return fresh


def test_only_the_first_launch_installs(fresh):
    assert fresh.steps() == ["create", "libraries", "content"]
    assert fresh.steps() == []


def test_an_extra_is_installed_once_and_kept(ready):
    assert [ready.steps("dev"), ready.steps(), ready.steps("dev")] == [["dev"], [], []]


@pytest.mark.parametrize(
    ("file", "steps"),
    [
        ("pyproject.toml", ["libraries", "content"]),
        ("packaging/constraints.txt", ["libraries", "content"]),
        ("packaging/content.py", ["content"]),
        ("tracker/flatfoot/bestiary/parser.py", ["content"]),
        ("tracker/flatfoot/rules/creature.py", ["content"]),
        ("ui/flatfoot_ui/app/main_window.py", []),
        (".venv/flatfoot-installed.json", ["create", "libraries", "content"]),
    ],
)
def test_a_change_redoes_only_what_depends_on_it(ready, file, steps):
    write(ready.root / file, PYPROJECT + "# changed")
    assert ready.steps() == steps


def test_a_deleted_bestiary_is_rebuilt(ready):
    (ready.root / COMPILED / "srd51").unlink()
    assert ready.steps() == ["content"]


def test_a_moved_checkout_is_mended_offline(ready, tmp_path):
    assert Recorded(ready.root.rename(tmp_path / "moved")).steps() == ["content"]


def test_an_interrupted_install_goes_on_where_it_stopped(fresh):
    fresh.failing = "content"
    with pytest.raises(SetupError):
        fresh.steps()
    assert not fresh.has_worked()
    fresh.failing = None
    assert fresh.steps() == ["content"]


def test_a_failed_update_leaves_the_old_install_usable(ready):
    write(ready.root / "packaging/constraints.txt", "msgspec==99")
    ready.failing = "libraries"
    with pytest.raises(SetupError):
        ready.steps()
    assert ready.has_worked()


def test_a_missing_network_is_told_from_other_failures(tmp_path):
    assert "Check the network" in explain_failure(["Retrying after NewConnectionError\n"], tmp_path)
    other = explain_failure(["No space left on device\n"], tmp_path)
    assert "No space left" in other
    assert "Check the network" not in other


def test_a_library_that_would_have_to_be_compiled_is_named(tmp_path):
    said = explain_failure(["ERROR: No matching distribution found for numpy>=2.0\n"], tmp_path)
    assert "no ready-made build of numpy>=2.0" in said


def test_a_system_that_is_too_old_gets_nothing_installed(fresh, monkeypatch):
    monkeypatch.setattr("environment.this_system", lambda: System("darwin", (12, 7), "x86_64", (3, 12)))
    with pytest.raises(SetupError, match="macOS 14"):
        fresh.steps()
    assert fresh.done == []


def test_a_second_launch_finds_the_lock_taken_until_the_first_is_done(fresh):
    path = fresh.root / "pyproject.toml"
    with path.open("rb") as second:
        with path.open("rb") as first:
            assert (try_lock(first), try_lock(second)) == (True, False)
            assert path.read_text() == PYPROJECT
        assert try_lock(second)

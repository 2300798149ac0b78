import pytest
from supported import System, objection, this_system

PYTHON = (3, 13)


@pytest.mark.parametrize(
    "system",
    [
        System("darwin", (14, 0), "arm64", (3, 11)),
        System("darwin", (26, 1), "x86_64", (3, 15)),
        System("win32", (10, 0, 17763), "", PYTHON),
        System("linux", (2, 34), "x86_64", PYTHON),
        this_system(),
    ],
)
def test_a_system_that_has_the_libraries_is_accepted(system):
    assert not objection(system)


@pytest.mark.parametrize(
    ("system", "words"),
    [
        (System("darwin", (13, 6), "arm64", PYTHON), "It is macOS 13.6, and macOS 14 or newer is needed."),
        (System("win32", (6, 3, 9600), "", PYTHON), "Windows 10 (version 1809) or newer"),
        (System("win32", (10, 0, 22000), "", PYTHON, bits=32), "32-bit"),
        (System("linux", (2, 31), "x86_64", PYTHON), "glibc 2.34"),
        (System("linux", (2, 36), "aarch64", PYTHON), "glibc 2.39"),
        (System("linux", (), "x86_64", PYTHON), "Linux with glibc"),
        (System("linux", (2, 40), "x86_64", PYTHON, free_threaded=True), "free-threaded"),
        (System("linux", (2, 40), "x86_64", (3, 16)), "need Python 3.11 to 3.15"),
    ],
)
def test_any_other_is_told_what_it_lacks(system, words):
    assert words in objection(system)

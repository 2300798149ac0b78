"""Windows moves, replaces and deletes no file that is open, and lets a program keep a file to itself."""

import os
import shutil
import stat
import sys
from contextlib import closing, contextmanager, suppress
from pathlib import PurePosixPath, PureWindowsPath
from threading import Timer

import pytest

from flatfoot.exchange.import_files import read_path
from flatfoot.rules.refusal import Refusal
from flatfoot.storage import rescue
from flatfoot.storage.backups import backup_files
from flatfoot.storage.campaign import Campaign
from flatfoot.storage.checked_copy import writing
from flatfoot.storage.errors import StorageError
from flatfoot.storage.restore_backup import restore
from flatfoot.storage.schema import read_only_uri
from playing import Table

windows = pytest.mark.skipif(sys.platform != "win32", reason="other systems share every file")
IN_USE = "another program or another Flatfoot window has it open"


@contextmanager
def kept_to_itself(path):
    """As a spreadsheet or a backup program opens a file."""
    import _winapi

    handle = _winapi.CreateFile(str(path), _winapi.GENERIC_READ, 0, 0, _winapi.OPEN_EXISTING, 0, 0)
    try:
        yield
    finally:
        _winapi.CloseHandle(handle)


@pytest.mark.parametrize("name", ["Aux", "nul", "COM1", "lpt²", "Con.2024", "prn .x"])
def test_a_name_that_windows_keeps_is_refused_on_every_system(name):
    with pytest.raises(Refusal, match="No file on Windows can be called"):
        rescue.file_name(name)


@pytest.mark.parametrize("name", ["Auxiliary", "Con game", "The con", "COM10"])
def test_a_name_that_only_begins_like_one_is_taken(name):
    assert rescue.file_name(name) == name


@pytest.mark.parametrize(
    ("path", "uri"),
    [
        (PureWindowsPath(r"\\nas\games\a #1.flatfoot"), "file:////nas/games/a%20%231.flatfoot?mode=ro"),
        (PureWindowsPath(r"C:\games\a.flatfoot"), "file:///C:/games/a.flatfoot?mode=ro"),
        (PurePosixPath("/games/a?.flatfoot"), "file:///games/a%3F.flatfoot?mode=ro"),
    ],
)
@pytest.mark.filterwarnings("ignore:pathlib.PurePath.as_uri")
def test_sqlite_is_given_no_host_for_a_network_share(path, uri):
    assert read_only_uri(path) == uri


@windows
def test_a_restore_names_the_second_window_and_works_once_that_is_closed(evening, path):
    early = backup_files.take(path)
    evening.play("damage Fighter 6")
    with closing(Campaign(path)), pytest.raises(StorageError, match=IN_USE) as raised:
        restore(path, early, evening.campaign)
    assert raised.value.cause == "locked"
    assert evening.play("damage Fighter 1")["Fighter"]["hp"] == 19
    assert list(path.parent.iterdir()) == [path]
    restore(path, early, evening.campaign)
    assert Table("", path)["Fighter"]["hp"] == 26


@windows
def test_a_file_that_another_program_keeps_to_itself(evening, path):
    evening.campaign.close()
    with kept_to_itself(path):
        with pytest.raises(StorageError, match=IN_USE) as raised:
            Campaign(path)
        with pytest.raises(Refusal, match=IN_USE):
            read_path(path)
    assert raised.value.cause == "locked"
    assert Table("", path)["Fighter"]["hp"] == 26


@windows
def test_a_copy_over_an_open_file_leaves_it_whole(evening, path):
    (target := path.with_stem("Copy")).write_bytes(b"notes")
    with target.open("rb"), pytest.raises(StorageError, match=IN_USE):
        rescue.save_copy(evening.campaign, target)
    assert target.read_bytes() == b"notes"
    assert sorted(path.parent.iterdir()) == [target, path]


@windows
def test_a_scanner_that_holds_a_new_file_for_a_moment_is_waited_for(path):
    with writing(path) as draft:
        draft.write_bytes(b"whole")
        scanner = Timer(0.1, draft.open("rb").close)
        scanner.start()
    scanner.join()
    assert path.read_bytes() == b"whole"


@windows
@pytest.mark.parametrize("harm", [os.remove, lambda path: path.rename(path.with_name("away"))])
def test_an_open_campaign_stays_where_it_is(evening, path, harm):
    with pytest.raises(PermissionError):
        harm(path)
    with pytest.raises(PermissionError):
        shutil.rmtree(path.parent)
    assert Table("", path).fight != evening.play("damage Fighter 1").fight == Table("", path).fight


@windows
def test_a_file_that_is_marked_read_only_takes_writes_once_it_is_not(evening, path):
    evening.campaign.close()
    path.chmod(stat.S_IREAD)
    with suppress(PermissionError), path.open("r+b"):
        pytest.skip("Wine lets root write to any file")
    table = Table("", path)
    with pytest.raises(StorageError, match="read-only"):
        table.play("damage Fighter 1")
    path.chmod(stat.S_IWRITE)
    assert table.play("damage Fighter 1")["Fighter"]["hp"] == 25

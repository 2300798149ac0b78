"""The campaign file: a commit, a long evening, and a campaign of 500 encounters, 10,000 creatures, 50,000 commands."""

import time
from contextlib import closing
from itertools import cycle

import pytest

from evenings import FIGHT, ROUND, hurry
from flatfoot.storage.backups import backup_files
from flatfoot.storage.backups.scheduler import BackupScheduler
from flatfoot.storage.campaign import Campaign
from playing import Table

pytestmark = pytest.mark.benchmark(group="storage")
TIMED = 400


def time_commands(benchmark, table):
    lines = cycle(ROUND)
    benchmark.pedantic(lambda: table.play(next(lines)), rounds=TIMED)


def test_a_bare_commit(benchmark, tmp_path):
    with closing(Campaign(tmp_path / "Bare.flatfoot")) as campaign:
        bodies = cycle((b"1", b"2"))
        benchmark.pedantic(
            lambda: campaign.store.commit("turn", [("fight", "round", next(bodies))], b"[]", b"{}"), rounds=TIMED
        )


@pytest.mark.parametrize("played", [0, 5000])
def test_a_command_of_an_evening(benchmark, tmp_path, played):
    table = Table(FIGHT, tmp_path / "Evening.flatfoot")
    hurry(table, played)
    time_commands(benchmark, table)


def test_a_command_in_the_large_campaign(benchmark, large):
    time_commands(benchmark, Table("", large))


def test_a_command_while_the_large_campaign_is_backed_up(benchmark, large):
    """A command starts the copying afresh, so they come often enough to keep it going."""
    table, scheduler, lines = Table("", large), BackupScheduler(), cycle(ROUND)

    def pace():
        scheduler.finished()
        scheduler.start(large)
        time.sleep(0.25)

    benchmark.pedantic(lambda: table.play(next(lines)), setup=pace, rounds=40)
    scheduler.stop()


@pytest.mark.parametrize("size", ["small", "large"])
def test_opening(benchmark, tmp_path, large, size):
    Table(FIGHT, small := tmp_path / "Small.flatfoot").campaign.close()

    def open_it():
        with closing(Campaign(large if size == "large" else small)) as campaign:
            return campaign.recent(12), campaign.library.settings

    benchmark(open_it)


def test_a_checked_backup_of_the_large_campaign(benchmark, large):
    benchmark.extra_info["megabytes"] = large.stat().st_size / 1e6
    benchmark.pedantic(backup_files.take, (large,), rounds=3)

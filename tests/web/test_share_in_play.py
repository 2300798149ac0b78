"""`share`, `admit`, `accept` and `decline` in the real `flatfoot play`."""

import json
import subprocess
import sys

import pytest

from phone_table import PATIENCE, SocketPhone

PLAY = [sys.executable, "-c", "import sys; from flatfoot.cli import main; sys.exit(main())", "play"]
FIGHT = ('new Ann pc hp=9 attack="Mace +4 1d6+2 bludgeoning"', "new Orc hp=20 ac=13", "init Ann 9 Orc 1", "start")
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}


def test_a_phone_is_served_between_the_lines():
    with subprocess.Popen([*PLAY, "--json"], **PIPES) as play:

        def typed(line):
            print(line, file=play.stdin, flush=True)
            return json.loads(play.stdout.readline())

        assert all(typed(line)["ok"] for line in FIGHT)
        links = typed("share 127.0.0.1:0")["share"]
        assert sorted(links) == ["join", "watch"]
        phone = SocketPhone(links["join"])
        phone.join("Ann")
        assert phone.now()["word"] in typed("admit")["log"][0]
        phone.until(lambda view: view["type"] == "Playing")
        phone.attack("Orc", 15, 6)
        assert typed("accept")["combatants"][1]["hp"] == 14
        phone.end_turn()
        shown = typed("show")
        assert (shown["turn"], "by phone: Ann" in shown["log"][0]) == ("Orc", True)
        assert not typed("decline")["ok"]
        assert play.communicate(timeout=PATIENCE) == ("", "")
        phone.socket.close()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such signal")
def test_it_prints_the_links_and_a_signal_ends_it_cleanly():
    with subprocess.Popen(PLAY, **PIPES) as play:
        print("share 127.0.0.1:0", file=play.stdin, flush=True)
        lines = [play.stdout.readline() for _ in range(4)]
        assert lines[2].startswith("To join: http://127.0.0.1:")
        phone = SocketPhone(lines[2].split()[-1])
        phone.send("Join", character="")
        assert play.stdout.readline().endswith("Type admit or decline.\n")
        play.terminate()
        assert (play.wait(PATIENCE), play.stderr.read()) == (143, "")
        phone.socket.close()

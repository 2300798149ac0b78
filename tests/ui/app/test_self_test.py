import os
import subprocess
import sys


def self_test(first=""):
    program = f"import sys; {first}from flatfoot.cli import main; sys.exit(main(['self-test']))"
    environment = {**os.environ, "QT_QPA_PLATFORM": "offscreen"}
    return subprocess.run([sys.executable, "-c", program], env=environment, capture_output=True, text=True, timeout=300)


def test_it_names_the_one_part_that_is_missing_and_leaves_the_gms_folder_alone(home):
    ran = self_test("sys.modules['python_calamine'] = None; ")
    assert ran.returncode == 1
    assert [line for line in ran.stdout.splitlines() if line.startswith("FAILED")] == ["FAILED  xlsx"]
    assert "9 of 10 checks passed" in ran.stdout
    assert not home.exists()

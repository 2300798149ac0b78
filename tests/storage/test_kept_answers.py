"""The stored form of the answers that a hit keeps. Defaults are left out of the file, so they may never change."""

from stored_formats import stored_fields


def test_the_fields_of_a_kept_answer():
    fields = stored_fields()
    assert fields["LastHit"]["answers"] == {"default": []}
    defaults = {"rider": None, "dc": None, "called": None, "dice": [], "dismissed": False}
    assert {name: fields["Answered"][name]["default"] for name in defaults} == defaults
    assert {name for name, facts in fields["Answered"].items() if "default" not in facts} == {"who"}

from flatfoot.exchange.log_export import log_as_markdown, markdown
from playing import Table


def text_of(table):
    return log_as_markdown(table.campaign)


def test_only_the_last_fight_is_written():
    table = Table("add ogre; start; end; add goblin; start; next")
    assert "Ogre" not in text_of(table)
    text = text_of(table.play("end"))
    assert "Ogre" not in text
    assert "- **Goblin** joins the fight\n" in text
    assert "\n\n## Round 2\n\n" in text
    assert "## The fight is over after 2 rounds" in text


def test_names_stay_text():
    table = Table('new "<img src=x> *a* [b](c) http://d" hp=3')
    assert r"**\<img src=x\> \*a\* \[b\](c) http\://d**" in text_of(table)
    assert markdown("# T", [(("", "1. one\n# two"),)]) == "# \\# T\n\n- 1\\. one \\# two\n"

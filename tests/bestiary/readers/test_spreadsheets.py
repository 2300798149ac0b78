"""Tables, as people and spreadsheets save them."""

import zipfile

import pytest

from flatfoot.exchange.import_files import read_path, read_text
from flatfoot.exchange.import_result import as_party
from flatfoot.rules.creatures.action import AttackStats
from flatfoot.rules.refusal import Refusal

_MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
_RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def workbook(path, cells):
    def cell(place, value):
        body = f't="inlineStr"><is><t>{value}</t></is>' if isinstance(value, str) else f't="n"><v>{value}</v>'
        return f'<row><c r="{place}" {body}</c></row>'

    with zipfile.ZipFile(path, "w") as book:
        sheets = '<sheets><sheet name="A" sheetId="1" r:id="r1"/></sheets>'
        book.writestr("xl/workbook.xml", f'<workbook {_MAIN} xmlns:r="{_RELATIONS}">{sheets}</workbook>')
        link = f'<Relationship Id="r1" Type="{_RELATIONS}/worksheet" Target="worksheets/sheet1.xml"/>'
        book.writestr("xl/_rels/workbook.xml.rels", f"<Relationships>{link}</Relationships>")
        link = f'<Relationship Id="r1" Type="{_RELATIONS}/officeDocument" Target="xl/workbook.xml"/>'
        book.writestr("_rels/.rels", f"<Relationships>{link}</Relationships>")
        rows = "".join(cell(place, value) for place, value in cells.items())
        book.writestr("xl/worksheets/sheet1.xml", f"<worksheet {_MAIN}><sheetData>{rows}</sheetData></worksheet>")
    return path


def first(text):
    return read_text(text).creatures[0]


def test_a_workbook(tmp_path):
    cells = {"A1": "Bog", "A3": "Name", "B3": "AC", "C3": "CR", "A4": "Imp", "B4": 13.0, "C4": 0.125}
    imp = read_path(workbook(tmp_path / "no extension", cells)).creatures[0].creature
    assert (imp.name, imp.ac, imp.cr) == ("Imp", 13, 0.125)


def test_a_stray_cell_in_a_far_corner_is_refused_before_loading(tmp_path):
    with pytest.raises(Refusal, match="ZZ90000"):
        read_path(workbook(tmp_path / "a.xlsx", {"A1": "Name", "ZZ90000": 1}))


@pytest.mark.parametrize("cell", ["1/4", "0.25", '"0,25"', "¼", "2017-01-04 00:00:00", "4-Jan", "01.04.2017", "4/1/17"])
def test_a_quarter_however_a_spreadsheet_spelled_it(cell):
    assert first(f"name,cr\nImp,{cell}").creature.cr == 0.25


def test_a_value_that_is_not_read_is_reported_and_left_unknown():
    catch = first("name,ac,hp,cr\nImp,high,lots,2017-03-09")
    assert (catch.creature.ac, catch.creature.hp, catch.creature.cr, len(catch.unread)) == (None, None, None, 3)


def test_an_exact_header_wins_over_a_near_miss():
    imported = read_text(
        "player name,Name,armor_bonus,AC (normal),Min HP,Max HP,Avg HP,AB_Dex,Dex\nA,Imp,1,13,2,20,9,2,14"
    )
    imp = imported.creatures[0].creature
    assert (imp.name, imp.ac, imp.hp, imp.scores) == ("Imp", 13, 9, {"dex": 14})
    assert "Min HP" in imported.notes[0]


def test_a_row_that_has_slipped_fails_alone():
    imported = read_text("name,ac,hp\nImp, Elder,13,30\nImp,13,9\n,12,5\nTotal,38,44")
    assert [catch.creature.hp for catch in imported.creatures] == [9]
    assert [failure.name for failure in imported.failures] == ["Imp", "Row 4", "Total"]


def test_a_party_is_known_by_its_columns_or_by_the_gms_word():
    scout = first("name\tclass\tac\nScout\tRogue 3\t14")
    assert (scout.member.side, scout.creature.class_name, scout.creature.level) == ("character", "rogue", 3)
    imported = read_text("name,ac\nScout,14")
    assert imported.creatures[0].member is None
    assert as_party(imported).creatures[0].member.creature.unnamed


def test_attack_columns_in_both_games():
    fifth = first("name,cr,attack,to hit,damage\nImp,1,Claw,4,1d6+2 slashing").creature
    basic = first("name,ac,hd,att,dmg,thac0\nCat,5,3,1 bite,1d8,17").creature
    assert fifth.attacks[0].attack == AttackStats(4, "1d6+2 slashing")
    assert (basic.ac, basic.hd, basic.attacks[0].attack) == (14, 3, AttackStats(2, "1d8"))


def test_a_workbook_with_no_header_says_what_it_needs(tmp_path):
    with pytest.raises(Refusal, match="needs Name"):
        read_path(workbook(tmp_path / "a.xlsx", {"A1": "Imp", "B1": 13}))


@pytest.mark.parametrize(
    ("table", "dex"), [("dex\nA,+2", 14), ("dex\nA,2\nB,1\nC,3", 14), ("Dex Mod\nA,-1", 8), ("dex\nA,2\nB,14", 2)]
)
def test_modifiers_are_not_taken_for_scores(table, dex):
    assert first(f"name,{table}").creature.scores == {"dex": dex}


def test_a_party_listed_by_player_keeps_its_wounds():
    scout = first("Player,AC,HP\nScout,14,12/20")
    assert (scout.creature.name, scout.creature.hp, scout.member.lost) == ("Scout", 20, 8)


def test_the_rest_of_an_unquoted_cell_is_no_creature():
    imported = read_text("name,size,ac,hp,notes\nImp,small,13,9,It hides\nin reeds, in mud\nCat,tiny,12")
    assert ([catch.creature.name for catch in imported.creatures], imported.failures[0].name) == (
        ["Imp", "Cat"],
        "in reeds",
    )


def test_a_column_for_each_save_and_for_the_damage_bonus():
    imp = first("name,cr,Dex Save,attack,to hit,damage,damage bonus\nImp,1,4,Claw,4,1d6 slashing,2").creature
    assert (imp.saves, imp.attacks[0].attack) == ({"dex": 4}, AttackStats(4, "1d6+2 slashing"))


@pytest.mark.parametrize("row", ["2.5E-01;1 030;14.0;(1)", "０．２５;1.030;14,00;1-", "¼;1,030;1.4E+01;−1"])
def test_numbers_as_a_spreadsheet_formats_them(row):
    catch = first(f"```\nname;cr;hp;ac;init\nImp;{row}\n```")
    imp = catch.creature
    assert (imp.cr, imp.hp, imp.ac, imp.initiative, imp.lines, catch.unread) == (0.25, 1030, 14, -1, {}, ())


@pytest.mark.parametrize("around", ["```csv\n{}\n```", "# Exported: Tuesday\n# From: the bog\n{}"])
def test_rows_in_a_fence_or_under_comments(around):
    (entry,) = read_text(around.format("Name,AC,HP\nImp,13,9")).creatures
    assert (entry.creature.name, entry.creature.ac, entry.creature.hp) == ("Imp", 13, 9)


def test_an_accent_stored_apart_from_its_letter():
    assert first("Name,AC,HP\nZoe\u0308,13,9").creature.name == "Zo\u00eb"

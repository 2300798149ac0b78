from flatfoot.rules.editions import BASIC, flip_ac


def test_bx_modifiers_and_descending_numbers():
    assert [BASIC.modifier(score) for score in range(3, 19)] == [-3, -2, -2, -1, -1, -1, 0, 0, 0, 0, 1, 1, 1, 2, 2, 3]
    assert (BASIC.ascending(9), BASIC.ascending(-1), BASIC.ascending(10), flip_ac(17)) == (10, 20, 10, 2)

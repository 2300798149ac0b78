"""A fight that can go on for ever."""

FIGHT = "new Fighter pc hp=90 armor=plate; add 9 goblins; start"
ROUND = ("next", "damage Fighter 1", "next", "heal Fighter 1")


def hurry(table, count):
    """Plays without waiting for the disk, which leaves the same file."""
    table.campaign.store.db.execute("PRAGMA synchronous = OFF")
    table.play(";".join(ROUND * (count // len(ROUND))))
    table.campaign.store.db.execute("PRAGMA synchronous = EXTRA")

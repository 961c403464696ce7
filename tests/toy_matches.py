"""Invented badminton matches in ShuttleSet's layout."""

import csv

import numpy as np

PLAYERS = ["Ann Alpha", "Bo Beta", "Cy Gamma"]
IN_PLAY, ENDINGS = ["長球", "殺球", "放小球"], ["出界", "掛網", "對手落地致勝"]
SPOTS = ("landing", "player_location", "opponent_location")


def pixels(x, y):
    """Of a camera straight above, with two pixels to a unit of the homography."""
    return round(2 * (175 + x * 300 / 6.1), 3), round(2 * (480 - y * 660 / 13.4), 3)


def rally_rows(number, strokes, ending, server="A"):
    """`strokes` are (shot, landing, hitter, receiver) in the hitter's frame. A is at the near end."""
    for place, (shot, *spots) in enumerate(strokes):
        player, other = "AB"[:: 1 if (server == "A") == (place % 2 == 0) else -1]
        row = {"rally": number, "ball_round": f"{place + 1}.0", "player": player, "type": shot, "flaw": ""}
        for name, spot in zip(SPOTS, spots, strict=True):
            row[f"{name}_x"], row[f"{name}_y"] = pixels(*np.multiply(spot, 1 if player == "A" else -1))
        ended = {"lose_reason": ending, "getpoint_player": player if ending == ENDINGS[2] else other}
        yield row | (ended if place + 1 == len(strokes) else dict.fromkeys(ended, ""))


def write_csv(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


def write_matches(folder, games):
    """A match of one game for each list of rows, between each player and the next."""
    corners = {"upleft_x": 50, "upright_x": 650, "upleft_y": 300, "upright_y": 300}
    camera = {"homography_matrix": "[[0.5, 0, 0], [0, 0.5, 0], [0, 0, 1]]", **corners}
    write_csv(folder / "set/homography.csv", [{"id": 9 + k, **camera} for k in range(len(games))])
    sides = [{"winner": PLAYERS[k % 3], "loser": PLAYERS[(k + 1) % 3]} for k in range(len(games))]
    write_csv(
        folder / "set/match.csv", [{"id": 9 + k, "video": f"day {k}", "set": 1, **each} for k, each in enumerate(sides)]
    )
    for k, rows in enumerate(games):
        write_csv(folder / f"set/day {k}/set1.csv", rows)
    return folder


def random_matches(folder, rallies=40):
    rng = np.random.default_rng(0)

    def rally(number):
        shots = ["發短球", *rng.choice(IN_PLAY, rng.geometric(0.2))]
        spots = rng.uniform([(-1, 2), (-1, -4), (-1, 3)], [(1, 4), (1, -3), (1, 4)], (len(shots), 3, 2))
        strokes = [(shot, *each) for shot, each in zip(shots, spots, strict=True)]
        return rally_rows(number, strokes, rng.choice(ENDINGS), rng.choice(["A", "B"]))

    return write_matches(folder, [[row for number in range(rallies) for row in rally(number + 1)] for _ in range(3)])

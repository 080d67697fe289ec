"""Players from perfect to blind, and the grades that their moves deserve."""

# How often each plays any playable move in place of a best one. The blind one may also pick a taken cell.
PLAYERS = {"perfect": 0.0, "good": 0.1, "poor": 0.5, "random": 1.0, "blind": 1.0}


def choose(player, position, scores, chance):
    if player == "blind":
        return chance.randrange(position.game.move_count)
    if chance.random() < PLAYERS[player]:
        return chance.choice(list(scores))
    best = max(scores.values())
    return chance.choice([move for move, score in scores.items() if score == best])


def grade(move, scores):
    if move not in scores:
        return "occupied"
    best = max(scores.values())
    if scores[move] == best:
        return "best"
    return "slow" if sign(scores[move]) == sign(best) else "blunder"


def sign(number):
    return (number > 0) - (number < 0)

"""The usual kinds of label: what they mean, and the words that they use."""

from dataclasses import dataclass

from .players import sign

RESULTS = ["win", "loss", "draw", "in-play"]


@dataclass(frozen=True)
class LabelKind:
    # As in --label-means: winner, outcome or mover.
    means: str
    # The word for each of RESULTS. Without a fourth, the word for a draw also says "no winner yet".
    words: tuple
    # Words such as x and o can't be meant from the mover's side.
    names_sides: bool = False
    # If not 0, the label is the exact score times this, and `words` only give its sign.
    scale: int = 0

    @property
    def is_score(self):
        return self.scale != 0

    @property
    def name(self):
        words = f"scores times {self.scale}" if self.is_score else "/".join(map(str, self.words))
        return f"{self.means} as {words}"

    def word(self, result):
        if result == "in-play" and len(self.words) == 3:
            result = "draw"
        return self.words[RESULTS.index(result)]

    def stated_values(self):
        """The words as --label-values takes them."""
        if self.is_score:
            return ">0=win,<0=loss,0=draw"
        win, loss, draw, *in_play = self.words
        meanings = {win: "win", loss: "loss", draw: "draw"}
        if loss == draw:
            meanings[draw] = "no-win"
        if in_play:
            meanings[in_play[0]] = "in-play"
        return ",".join(f"{word}={meaning}" for word, meaning in meanings.items())


LABEL_KINDS = [
    LabelKind("outcome", ("x", "o", "draw"), names_sides=True),
    LabelKind("outcome", ("X wins", "O wins", "Tie"), names_sides=True),
    LabelKind("outcome", ("1-0", "0-1", "1/2-1/2"), names_sides=True),
    LabelKind("outcome", (1, 2, 0), names_sides=True),
    LabelKind("outcome", ("win", "loss", "draw")),
    LabelKind("outcome", (1, -1, 0)),
    LabelKind("outcome", (1.0, 0.0, 0.5)),
    LabelKind("outcome", (1, 0, 0)),
    LabelKind("outcome", (1, -1, 0), scale=1),
    LabelKind("outcome", (1, -1, 0), scale=10),
    LabelKind("mover", ("win", "loss", "draw")),
    LabelKind("mover", ("W", "L", "D")),
    LabelKind("mover", (1, -1, 0)),
    LabelKind("mover", (1.0, 0.0, 0.5)),
    LabelKind("mover", (True, False, False)),
    LabelKind("mover", (1, -1, 0), scale=1),
    LabelKind("winner", ("x", "o", "draw", "ongoing"), names_sides=True),
    LabelKind("winner", ("X", "O", "none"), names_sides=True),
    LabelKind("winner", (1, 2, 0), names_sides=True),
    LabelKind("winner", (1, -1, 0)),
    LabelKind("winner", ("positive", "negative", "negative")),
]


def result(row, means):
    """Which of RESULTS is true of a row, under one meaning of its label."""
    if means == "winner" and not row.position.is_over:
        return "in-play"
    return {1: "win", -1: "loss", 0: "draw"}[sign(score(row, means))]


def score(row, means):
    """A row's score for the mover, or else for the side that the file writes as x."""
    is_x_to_move = (row.position.mover == "x") != row.is_swapped
    return row.score if means == "mover" or is_x_to_move else -row.score


def is_right(row, kind):
    label = sign(row.label) if kind.is_score else row.label
    return label == kind.word(result(row, kind.means))


def add_labels(rows, kind, wrong_share, chance):
    # Rounded down, so that a small file never has more than its share.
    wrong = set(chance.sample(range(len(rows)), int(wrong_share * len(rows))))
    for number, row in enumerate(rows):
        word = kind.word(result(row, kind.means))
        if number in wrong:
            word = chance.choice([other for other in kind.words if other != word])
            row.label = word * chance.randint(1, 3) * kind.scale if kind.is_score else word
        else:
            row.label = score(row, kind.means) * kind.scale if kind.is_score else word

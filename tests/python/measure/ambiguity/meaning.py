"""Rivals for labels: the same words with another meaning."""

from dataclasses import dataclass, replace

from .. import labels
from .evidence import boards_of, is_clear


def rival_labels(kind):
    """The same words under each meaning, also where a common word stands in for a rare one."""
    vocabularies = [kind.words]
    if len(kind.words) == 4:
        vocabularies.append(kind.words[:3])
    if 0 in kind.words and not kind.is_score:
        vocabularies.append((1, 0, 0))
    meanings = ["outcome", "winner"] if kind.names_sides else ["outcome", "winner", "mover"]
    return [replace(kind, means=means, words=words) for means in meanings for words in vocabularies]


def check_labels(recipe, rows, found):
    kind = recipe.label
    if kind is None:
        return
    contests = [LabelContest.between(kind, rival, rows) for rival in rival_labels(kind)]
    contests = [contest for contest in contests if contest.wins or contest.losses]
    # One position can't tell another meaning from the usual one with a wrong label.
    is_hidden = kind.means != "outcome" and len(boards_of(rows)) == 1 and bool(contests)
    if is_hidden or are_words_obscure(kind, rows) or any(contest.is_lost for contest in contests):
        found.flags += stated_labels(kind)
    elif not all(contest.is_won for contest in contests):
        found.doubts.append("what the labels mean")


@dataclass
class LabelContest:
    """The true kind of label against a rival."""

    # The different positions with a label that only the truth, or only the rival, calls right.
    wins: int
    losses: int
    is_won: bool
    is_lost: bool

    @classmethod
    def between(cls, kind, rival, rows):
        checks = [(row.board, labels.is_right(row, kind), labels.is_right(row, rival)) for row in rows]
        wins = len({board for board, own, other in checks if own and not other})
        losses = len({board for board, own, other in checks if other and not own})
        right = sum(own for _, own, _ in checks)
        rival_right = sum(other for _, _, other in checks)
        # Nobody means a reading under which most labels are wrong.
        is_absurd = 2 * rival_right < len(rows)
        if kind.means == "outcome":
            is_won = is_absurd or is_clear(wins, losses)
        else:
            # It takes more to displace the usual meaning. One word on every row may be a lazy labeller's.
            is_varied = len({row.label for row in rows}) > 1
            is_won = is_varied and ((is_absurd and wins >= 3) or is_clear(wins, losses))
        return cls(wins, losses, is_won, is_lost=losses > wins or rival_right > right)


def are_words_obscure(kind, rows):
    """True if the right labels don't show what a number such as 2 stands for."""
    written = {row.label for row in rows}
    right = {row.label for row in rows if labels.is_right(row, kind)}
    if kind.is_score:
        # Numbers up to 3 pass for the codes of four classes.
        return any(abs(label) > 1 for label in written) and all(abs(label) <= 3 for label in right)
    return 2 in written and 2 not in right


def stated_labels(kind):
    if kind.scale == 1:
        return ["--label-means", "score" if kind.means == "mover" else "x_score"]
    return ["--label-means", kind.means, f"--label-values={kind.stated_values()}"]

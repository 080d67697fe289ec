"""The values of moves under perfect play.

Python is too slow to search the larger grids, so inarow does it, on plain boards and with every option
stated. No guess is involved, and tests/solve holds that solver to minimax.
"""

import json
import subprocess

PLAIN_INPUT = ["--board", "board", "--marks", "x,o,.", "--order", "rows", "--header", "--first", "x"]


class Oracle:
    def __init__(self, command):
        self.command = command
        self.known = {}

    def solve(self, positions):
        """Solves positions of one game in a single run, so that `move_scores` can look them up."""
        new = {it.board: it for it in positions if not it.is_over and it.board not in self.known}
        if not new:
            return
        game = positions[0].game
        rules = ["--size", game.size, "-k", str(game.line), "--gravity" if game.gravity else "--no-gravity"]
        output = ["--columns", "move_scores", "--format", "jsonl"]
        done = subprocess.run(
            [*self.command, "analyze", "-q", "-j", "1", *PLAIN_INPUT, *rules, *output],
            input="\n".join(["board", *new]),
            capture_output=True,
            check=False,
            text=True,
        )
        if done.returncode != 0:
            raise RuntimeError(f"the oracle failed: {done.stderr}")
        for position, line in zip(new.values(), done.stdout.splitlines(), strict=True):
            scores = json.loads(line)["move_scores"]
            self.known[position.board] = {move: scores[move] for move in position.playable()}

    def move_scores(self, position):
        """For each playable move: 0 if it draws, more the sooner it wins, less the sooner it loses."""
        return self.known[position.board]

    def score(self, position):
        return max(self.move_scores(position).values())

"""Times 1,000 analyses from Python beside `mizi analyze --suite`. Usage: analysis.py PATH_TO_MIZI"""

import json
import random
import subprocess
import sys
import time

import mizi

MIZI, COUNT = sys.argv[1], 1000


def run(*arguments: str, text: str = "") -> list[str]:
    return subprocess.run(
        [MIZI, *arguments], input=text, text=True, capture_output=True, check=True
    ).stdout.splitlines()


def by_command(positions: list[str], nodes: int) -> list[str]:
    answers = run("analyze", "--suite", "-", "--nodes", str(nodes), text="\n".join(positions))
    return [json.loads(answer)["lines"][0]["move"] for answer in answers]


def by_package(positions: list[str], nodes: int) -> list[str]:
    engine, moves = mizi.Engine(), []
    for position in positions:
        engine.clear()
        moves.append(engine.analyze(mizi.Game(position), nodes=nodes).best.move)
    return moves


points = [mizi.point(x, y) for x in range(2, 13) for y in range(2, 13)]
rng = random.Random(1)
positions = [" ".join(rng.sample(points, 6)) for _ in range(COUNT)]
for nodes in [1000, 10_000]:
    answers, seconds = [], []
    for analyse in [by_command, by_package]:
        start = time.perf_counter()
        answers.append(analyse(positions, nodes))
        seconds.append(time.perf_counter() - start)
    assert answers[0] == answers[1], "the two found different moves"
    print(f"{nodes} nodes each: {seconds[0]:.2f} s by the command, {seconds[1]:.2f} s by the package")

import dataclasses
import math
import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import mizi
import pytest
from test_games import random_game

QUIET = "c3 k11 g12"
OWN_NET = Path(__file__).parents[3] / "tests/samples/net-v3.net"


@pytest.fixture
def engine():
    return mizi.Engine(memory=16, net=OWN_NET)


@pytest.mark.parametrize("seed", range(16))
def test_its_turn_is_legal_at_every_step_of_an_opening(engine, seed):
    whole = random_game(seed)
    for length in range(min(len(whole.moves), 14)):
        game = mizi.Game(whole.moves[:length], rule=whole.rule, swap2=whole.swap2)
        game.play(engine.play(game, nodes=300))
        assert len(game.moves) > length


def test_an_analysis_is_reproducible_and_keeps_to_its_moves(engine):
    game = mizi.Game(QUIET)
    first = engine.analyze(game, nodes=3000)
    engine.clear()
    assert engine.analyze(game, nodes=3000).lines == first.lines
    assert engine.analyze(game, nodes=3000, exclude=first.best.move).best.move != first.best.move
    assert {line.move for line in engine.analyze(game, nodes=3000, only=["a1", "b5"]).lines} == {"a1", "b5"}
    assert dataclasses.asdict(first)["lines"][0]["moves"][0] == first.best.move


def test_a_net_is_the_same_from_bytes_and_differs_from_the_one_inside(engine):
    game = mizi.Game(QUIET)
    assert mizi.Engine(net=OWN_NET.read_bytes()).opinion(game) == engine.opinion(game) != mizi.Engine().opinion(game)
    assert sorted(engine.opinion(game).policy) == sorted(game.legal_moves())


def test_a_loss_is_proved_and_a_quiet_position_is_unknown(engine):
    assert engine.solve(mizi.Game("h8 a1 i8 c1 j8 e1 k8"), nodes=1000).proof.result == "loss"
    assert engine.solve(mizi.Game(QUIET), nodes=1000) is None


def test_a_review_has_decisions_and_an_annotated_record(engine):
    game = mizi.Game("h8 i9 k7 takes-white a1", swap2=True)
    review = engine.review(mizi.Record(game, black="Ann"), start=1, nodes=500)
    assert [decision.made for decision in review.decisions] == [["takes-white"]]
    assert [remark.played.move for remark in review.moves] == ["h8", "i9", "k7", "a1"]
    assert review.record.facts == {"black": "Ann"} and b"MIZI[" in mizi.to_bytes(review.record)


def test_faults_are_plain_exceptions(engine):
    game = mizi.Game(QUIET)
    for call in [
        lambda: engine.play(mizi.Game("h8 black-resigns")),
        lambda: engine.analyze(game, time=-1),
        lambda: engine.analyze(game, time=math.nan),
        lambda: engine.analyze(game, only="c3"),
        lambda: engine.analyze(game, exclude="t19"),
        lambda: mizi.Engine(level=11),
        lambda: mizi.Engine(net=b"junk"),
        lambda: mizi.Engine(book=b"junk"),
    ]:
        with pytest.raises(ValueError):
            call()
    with pytest.raises(TypeError, match="no option"):
        mizi.Engine(colour="red")


def test_other_threads_run_during_a_search_and_can_stop_it(engine):
    with ThreadPoolExecutor() as pool:
        search = pool.submit(engine.analyze, mizi.Game(QUIET), time=math.inf)
        assert not threading.Event().wait(0.2) and not search.done()
        while not search.done():
            engine.stop()
        assert search.result().nodes > 0


@pytest.mark.parametrize("nodes", [1000, 20_000])
def test_a_thread_with_a_small_stack_gets_the_same_answer(engine, nodes):
    expected = engine.analyze(mizi.Game(QUIET), nodes=nodes).lines
    engine.clear()
    usual = threading.stack_size(256 * 1024)
    try:
        with ThreadPoolExecutor() as pool:
            found = pool.submit(engine.analyze, mizi.Game(QUIET), nodes=nodes).result()
    finally:
        threading.stack_size(usual)
    assert found.lines == expected


@pytest.mark.skipif(os.name != "posix", reason="it sends a signal")
@pytest.mark.parametrize("method", ["play", "analyze", "solve", "review"])
def test_ctrl_c_ends_a_search_and_the_engine_goes_on(engine, method):
    # A shell's background job starts with the signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        getattr(engine, method)(mizi.Game(QUIET), time=100)
    assert engine.play(mizi.Game(QUIET), nodes=100)

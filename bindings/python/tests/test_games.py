import copy
import pickle
import random
import xml.etree.ElementTree as xml

import mizi
import pytest

RULES = ["freestyle", "standard", "renju", "caro", "outer-open", "taraguchi-10", "soosyrv-8", "pro"]


def random_game(seed):
    rng = random.Random(seed)
    rule = RULES[seed % len(RULES)]
    game = mizi.Game(rule=rule, swap2=rule in RULES[:2] and seed % 3 == 0)
    for _ in range(rng.randrange(40)):
        if not game.result:
            game.play(rng.choice(game.legal_moves()))
    return game


@pytest.mark.parametrize("seed", range(48))
def test_a_game_survives_its_repr_a_pickle_and_a_record(seed):
    game = random_game(seed)
    assert eval(repr(game), vars(mizi)) == pickle.loads(pickle.dumps(game)) == copy.deepcopy(game) == game
    again = mizi.parse(mizi.to_bytes(game))[0].game()
    assert (again.stones(), again.step, again.mover, again.rule) == (game.stones(), game.step, game.mover, game.rule)
    for move in reversed(game.moves):
        assert game.undo() == move
    with pytest.raises(IndexError):
        game.undo()


def test_stones_are_set_up():
    game = mizi.Game("c3", black="a1 b1", white=["e5"], size=(9, 7))
    assert (game.stones()["c3"], game.size, game.moves) == ("white", (9, 7), ["c3"])
    assert pickle.loads(pickle.dumps(game)).stones() == mizi.Record(game).game().stones() == game.stones()


@pytest.mark.parametrize("moves", ["i9 h8", "i9 p1", "i9 nonsense", "i9 takes-black", ["i9", "i9"]])
def test_a_refused_move_changes_nothing(moves):
    game = mizi.Game("h8")
    with pytest.raises(ValueError):
        game.play(moves)
    assert game.moves == ["h8"]


@pytest.mark.parametrize(
    "terms",
    [
        {"rule": "chess"},
        {"size": 4},
        {"size": -1},
        {"side": "red"},
        {"rule": "pro", "swap2": True},
        {"rule": "pro", "black": "a1"},
    ],
)
def test_bad_terms_are_refused(terms):
    with pytest.raises(ValueError):
        mizi.Game(**terms)


def test_moves_are_taken_as_people_type_them():
    assert {tuple(mizi.Game(text).moves) for text in ["h8i9", "H8, I9", "1. h8\r\n2. i9", iter(["h8", "i9"])]} == {
        ("h8", "i9")
    }


def test_a_bare_point_is_an_offer_or_a_pick_where_one_is_due():
    game = mizi.Game("h8 h9 i9 takes-white a1 declares-2 takes-black g7 o1 o1 c3", rule="soosyrv-8")
    assert game.moves[-4:] == ["offers-g7", "offers-o1", "picks-o1", "c3"]
    assert game.stones()["c3"] == "white"


def test_a_five_ends_the_game_and_is_drawn():
    game = mizi.Game("a1 a3 b1 b3 c1 c3 d1 d3 e1")
    assert (game.result, game.step, game.legal_moves()) == ("black", None, [])
    assert game.winning_line == [mizi.point(x, 0) for x in range(5)]
    circles = xml.fromstring(game._repr_svg_()).findall("{*}circle")
    assert {circle.get("id") for circle in circles} == set(game.moves)
    assert len(str(game).splitlines()) > 15

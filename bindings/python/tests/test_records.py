import gzip
import pickle

import mizi
import pytest

SGF = "(;GM[4]SZ[15]RU[renju]PB[Zoë];B[hh]C[mine](;W[ig])(;W[aa]))"


@pytest.mark.parametrize("name", ["a.sgf", "a.PSQ", "a.pos", "a.lib"])
def test_a_file_reads_back_and_is_not_replaced_unasked(tmp_path, name):
    path, game = tmp_path / name, mizi.Game("h8 i9 c3", rule="renju")
    mizi.write(game, path)
    with pytest.raises(FileExistsError):
        mizi.write(mizi.Game("a1"), path)
    assert mizi.read(path)[0].game() == game
    mizi.write(mizi.Game("a1"), str(path), overwrite=True)
    assert mizi.read(str(path))[0].game().moves == ["a1"]
    assert [file.name for file in tmp_path.iterdir()] == [name]


def test_a_record_keeps_its_variations_and_comments():
    [record] = mizi.parse(SGF)
    assert pickle.loads(pickle.dumps(record)) == record
    named = mizi.Record(record, black=None, white="<b>]")
    assert mizi.parse(mizi.to_bytes(named))[0].facts == {"white": "<b>]"}
    assert b"C[mine]" in mizi.to_bytes(named) and b";W[aa]" in mizi.to_bytes(named)
    assert "<b>" not in named._repr_svg_()


@pytest.mark.parametrize(
    "data", [SGF.encode(), SGF.encode("utf-16"), bytearray(SGF.encode("utf-8-sig")), gzip.compress(SGF.encode())]
)
def test_bytes_are_read_as_people_save_them(data):
    assert mizi.parse(data) == mizi.parse(SGF)


def test_a_charset_can_be_named_and_is_asked_for():
    data = "(;PB[张三];B[hh])".encode("gbk")
    assert mizi.parse(data, encoding="gbk")[0].facts == {"black": "张三"}
    with pytest.warns(UserWarning, match="name the charset with encoding="):
        mizi.parse(data)


def test_a_bad_game_is_named_or_skipped():
    text = "(;B[hh])(;B[hh];W[hh])(;B[aa])"
    with pytest.raises(ValueError, match="game 2: move 2: h8 is occupied"):
        mizi.parse(text)
    with pytest.warns(UserWarning, match="game 2"):
        assert len(mizi.parse(text, skip_bad=True)) == 2


def test_faults_are_plain_exceptions(tmp_path):
    with pytest.raises(FileNotFoundError):
        mizi.read(tmp_path / "missing.sgf")
    with pytest.raises(OSError):
        mizi.write(mizi.Game(), tmp_path / "missing" / "a.sgf")
    for records, name in [(mizi.Game(), "a.doc"), (mizi.Game(), "a"), ([], "a.sgf"), ([mizi.Game()] * 2, "a.psq")]:
        with pytest.raises(ValueError):
            mizi.write(records, tmp_path / name)
    with pytest.raises(TypeError):
        mizi.to_bytes("h8")
    assert not list(tmp_path.iterdir())

-- Points are in the canonical form of their position, and results are for the side to move.
CREATE TABLE positions (
    id INTEGER PRIMARY KEY, -- the hash of the canonical form
    key BLOB NOT NULL,      -- the form itself, so that a collision of hashes cannot pass a proof on
    proof INTEGER,          -- the plies of Mizi's own proof: above 0 for a win, and below for a loss
    proof_line TEXT,
    win_rate REAL,
    draw_rate REAL,
    nodes INTEGER,
    net INTEGER,
    line TEXT,
    claimed_label INTEGER,
    claimed_value INTEGER,
    claimed_depth INTEGER,
    claimed_bound INTEGER,
    comment TEXT,
    labels TEXT             -- a line for each: the point, a space and the text
) STRICT;

CREATE TABLE games (
    number INTEGER PRIMARY KEY,
    course INTEGER NOT NULL, -- a hash of its positions in their order
    black TEXT NOT NULL,
    white TEXT NOT NULL,
    event TEXT NOT NULL,
    round TEXT NOT NULL,
    date TEXT NOT NULL,
    result INTEGER NOT NULL, -- 0 unknown, 1 Black won, 2 White won, 3 drawn
    start BLOB NOT NULL,     -- this and the moves are as the record has them
    moves BLOB NOT NULL,
    sgf TEXT NOT NULL
) STRICT;
CREATE INDEX courses ON games (course, black, white, event, round, date, result);

CREATE TABLE plays (
    position INTEGER,
    move INTEGER,            -- 256 * x + y, or 65535 for a pass or the end
    result INTEGER,
    game INTEGER,
    PRIMARY KEY (position, move, result, game)
) STRICT, WITHOUT ROWID;

-- The games up to this number have all their plays. Any later one is not counted yet.
CREATE TABLE indexed (games INTEGER NOT NULL) STRICT;
INSERT INTO indexed VALUES (0);

"""The tables of a class's database."""

from bandit_tui.store.games import GameRecord

TEACHER_ID = 0  # in `own_games` and `own_settings`; students count from 1
OLD_HISTORIES = "old histories"  # a setting, emptied once a server has taken in their files

ADDED_IN_VERSION_2 = [
    """CREATE TABLE class_list (
        student INTEGER PRIMARY KEY REFERENCES students,
        name TEXT NOT NULL,       -- as on the list, where two may be alike
        id TEXT NOT NULL,         -- the list's own; empty if it has none
        listed INTEGER NOT NULL   -- 0 once a later list has left them out
    )""",
    """CREATE TABLE steps (
        student INTEGER NOT NULL REFERENCES students,
        lesson TEXT NOT NULL,
        step INTEGER NOT NULL,    -- from 0
        choice INTEGER,           -- the first prediction, from 0
        prediction TEXT,          -- its words
        correct INTEGER,
        predicted_at TEXT,
        done INTEGER NOT NULL,
        done_at TEXT,
        PRIMARY KEY (student, lesson, step)
    )""",
    """CREATE TABLE designs (
        number INTEGER PRIMARY KEY,
        problem TEXT NOT NULL,
        horizon INTEGER NOT NULL,
        practice_seed INTEGER NOT NULL,
        seed INTEGER NOT NULL,
        open INTEGER NOT NULL,
        marks TEXT NOT NULL       -- JSON: each player's result, once the race is run
    )""",
    """CREATE TABLE formulas (
        design INTEGER NOT NULL REFERENCES designs,
        student INTEGER NOT NULL REFERENCES students,
        formula TEXT NOT NULL,
        handed_in_at TEXT NOT NULL,
        PRIMARY KEY (design, student)
    )""",
]
ADDED_IN_VERSION_3 = [
    f"""CREATE TABLE own_games (
        student INTEGER NOT NULL,  -- or TEACHER_ID; the rest is as in a history
        {", ".join(GameRecord._fields)},
        PRIMARY KEY (student, id)
    )""",
    """CREATE TABLE own_settings (
        student INTEGER NOT NULL,
        name TEXT NOT NULL,
        value TEXT NOT NULL,
        PRIMARY KEY (student, name)
    )""",
    "ALTER TABLE class_list RENAME COLUMN id TO ids",  # now JSON: every identifier, by its kind
    """CREATE TABLE questions (
        number INTEGER PRIMARY KEY,
        wording TEXT NOT NULL,    -- JSON: its words, and any lesson's step that it came from
        state TEXT NOT NULL,      -- open, closed or ended
        answer INTEGER            -- the right choice, from 0, if there is one and it is known
    )""",
    """CREATE TABLE votes (
        question INTEGER NOT NULL REFERENCES questions,
        student INTEGER NOT NULL REFERENCES students,
        choice INTEGER NOT NULL,  -- from 0
        voted_at TEXT NOT NULL,
        PRIMARY KEY (question, student)
    )""",
]
SCHEMA = [
    """CREATE TABLE students (
        id INTEGER PRIMARY KEY,
        name TEXT NOT NULL,
        code TEXT NOT NULL,       -- the personal code; if empty, no code opens the name
        removed INTEGER NOT NULL,
        reset INTEGER NOT NULL    -- 1 while the code is one that works once
    )""",
    """CREATE TABLE rounds (
        number INTEGER PRIMARY KEY,
        scenario TEXT NOT NULL,
        instance TEXT NOT NULL,   -- JSON
        horizon INTEGER NOT NULL,
        seed INTEGER NOT NULL,
        state TEXT NOT NULL,      -- open, closed or revealed
        same_luck INTEGER NOT NULL
    )""",
    """CREATE TABLE entries (
        round INTEGER NOT NULL REFERENCES rounds,
        student INTEGER NOT NULL REFERENCES students,
        coins TEXT NOT NULL,      -- the class's coin at each of the student's positions, from 1
        choices TEXT NOT NULL,    -- a position a toss, from 1
        seed INTEGER NOT NULL,    -- the student's luck, unless the round's is the same for all
        PRIMARY KEY (round, student)
    )""",
    "CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
    *ADDED_IN_VERSION_2,
    *ADDED_IN_VERSION_3,
]

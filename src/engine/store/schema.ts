// One entry for each format version. A released entry is never edited: a change is a new one at the end. Features keep
// their own tables: see store.ts. Names in SQL are data, so some differ from the code's: `parts` holds fragments,
// `sightings` terminal bindings, `stamp` a file signature, `remarks` a parse report, and `upkeep` the maintenance that
// is due.

const WORDS = `words, content='', contentless_delete=1, detail=none, tokenize=ascii`

export const MIGRATIONS: readonly string[] = [
  `
  -- A client's file, and how far it has been read.
  CREATE TABLE sources (
    key INTEGER PRIMARY KEY,
    client TEXT NOT NULL,
    path TEXT NOT NULL,
    root TEXT NOT NULL,
    format TEXT NOT NULL,
    stamp TEXT,                          -- size, time and inode when last read to its end
    cursor TEXT,
    revision INTEGER NOT NULL DEFAULT 0, -- counts writes, so that two processes never store one reading twice
    pass INTEGER NOT NULL DEFAULT 0,     -- counts readings from the start
    gone INTEGER NOT NULL DEFAULT 0,
    damaged INTEGER NOT NULL DEFAULT 0,
    error TEXT,
    UNIQUE (path, client)
  );

  -- Made from a session's fragments whenever one changes, except for seen_at.
  CREATE TABLE sessions (
    key INTEGER PRIMARY KEY,
    client TEXT NOT NULL,
    id TEXT NOT NULL,
    listed INTEGER NOT NULL DEFAULT 0,
    started_at INTEGER NOT NULL DEFAULT 0,
    updated_at INTEGER NOT NULL DEFAULT 0,
    seen_at INTEGER NOT NULL DEFAULT 0,
    headless INTEGER NOT NULL DEFAULT 0,
    source_gone INTEGER NOT NULL DEFAULT 0,
    detail TEXT,
    project TEXT,
    project_path TEXT,
    cwd TEXT,
    worktree TEXT,
    branch TEXT,
    root TEXT,
    source TEXT,
    title TEXT,
    first_prompt TEXT,
    UNIQUE (id, client)
  );
  CREATE INDEX sessions_by_time ON sessions (updated_at, key, client) WHERE listed;

  -- A fragment: what one source says about one session.
  CREATE TABLE parts (
    key INTEGER PRIMARY KEY,
    session INTEGER NOT NULL,
    source INTEGER NOT NULL,
    role TEXT NOT NULL,
    agent TEXT NOT NULL,
    pass INTEGER NOT NULL,
    summary TEXT NOT NULL,
    UNIQUE (session, source, role, agent)
  );
  CREATE INDEX parts_by_source ON parts (source);

  CREATE TABLE aliases (alias TEXT NOT NULL, session INTEGER NOT NULL, PRIMARY KEY (alias, session)) WITHOUT ROWID;

  CREATE TABLE writes (
    part INTEGER NOT NULL,
    path TEXT NOT NULL,
    at INTEGER NOT NULL,
    PRIMARY KEY (part, path)
  ) WITHOUT ROWID;

  -- A fragment's text, in order. Bodies are apart so that a search, which looks up thousands of chunks, stays in cache.
  CREATE TABLE chunks (
    key INTEGER PRIMARY KEY AUTOINCREMENT,
    session INTEGER NOT NULL,
    part INTEGER NOT NULL,
    chars INTEGER NOT NULL
  );
  CREATE INDEX chunks_by_part ON chunks (part);
  CREATE TABLE bodies (chunk INTEGER PRIMARY KEY, body BLOB NOT NULL);

  CREATE VIRTUAL TABLE text_words USING fts5(${WORDS});
  CREATE VIRTUAL TABLE heading_words USING fts5(${WORDS});
  CREATE VIRTUAL TABLE text_vocabulary USING fts5vocab(text_words, instance);
  CREATE VIRTUAL TABLE heading_vocabulary USING fts5vocab(heading_words, instance);
  INSERT INTO text_words (text_words, rank) VALUES ('hashsize', 67108864), ('automerge', 16), ('crisismerge', 32);

  -- Sessions whose hooks have not said that they ended, and whose process was not yet seen to be gone.
  CREATE TABLE hooked (session INTEGER PRIMARY KEY);
  -- Spool files whose events are stored, until the files are removed.
  CREATE TABLE spooled (name TEXT PRIMARY KEY, stamp TEXT NOT NULL) WITHOUT ROWID;

  -- The terminal that last showed a session, and whether the two went down together.
  CREATE TABLE sightings (
    session INTEGER PRIMARY KEY, pid INTEGER, shell INTEGER, host INTEGER,
    opened_at INTEGER, seen_at INTEGER, gone_at INTEGER, went_down INTEGER
  );
  CREATE INDEX sightings_by_end ON sightings (gone_at);

  -- Worktrees are deleted before their sessions are, so the link to the repository is remembered.
  CREATE TABLE places (cwd TEXT PRIMARY KEY, repository TEXT NOT NULL, worktree TEXT) WITHOUT ROWID;
  `,
  `
  -- A perch of format 1 does not check the format as it writes. Without these names it cannot index.
  ALTER TABLE sources RENAME pass TO generation;
  ALTER TABLE parts RENAME pass TO generation;

  -- A fragment's text is in the order of position, then key, so that a chunk can go between two others.
  ALTER TABLE chunks ADD COLUMN position INTEGER NOT NULL DEFAULT 0;
  -- What it holds, so that it need not be unpacked. Null from format 1, and the times also if one is estimated.
  ALTER TABLE chunks ADD COLUMN entries INTEGER;
  ALTER TABLE chunks ADD COLUMN prompts INTEGER;
  ALTER TABLE chunks ADD COLUMN since INTEGER;
  ALTER TABLE chunks ADD COLUMN until INTEGER;

  -- Sessions that the user had removed, and that are not read again. An alias has its session for an owner.
  CREATE TABLE forgotten (
    id TEXT NOT NULL, client TEXT NOT NULL, owner TEXT NOT NULL, PRIMARY KEY (id, client)
  ) WITHOUT ROWID;

  CREATE INDEX sessions_by_seen ON sessions (seen_at) WHERE seen_at > 0;
  -- When times that were taken for the future have come, so that it may be perch's own clock that was wrong.
  ALTER TABLE sessions ADD COLUMN recheck_at INTEGER;
  CREATE INDEX sessions_to_recheck ON sessions (recheck_at) WHERE recheck_at IS NOT NULL;

  -- The id that a session says it went on under, and the session at the end of that chain, which is listed for it.
  ALTER TABLE sessions ADD COLUMN continued_in TEXT;
  ALTER TABLE sessions ADD COLUMN successor INTEGER;
  CREATE INDEX sessions_continued ON sessions (continued_in) WHERE continued_in IS NOT NULL;
  CREATE INDEX sessions_by_successor ON sessions (successor) WHERE successor IS NOT NULL;

  -- The pid namespace in which the pids were seen. Null is the reader's own.
  ALTER TABLE sightings ADD COLUMN pid_space TEXT;
  -- What the session was doing when it was last seen.
  ALTER TABLE sightings ADD COLUMN state TEXT;

  -- Where backups were written, so that forget can name those that have a session.
  CREATE TABLE backups (path TEXT PRIMARY KEY) WITHOUT ROWID;

  -- The version of the rules that the text is masked by, and whether removed text may linger in the file.
  CREATE TABLE upkeep (masking INTEGER NOT NULL, unscrubbed INTEGER NOT NULL);
  INSERT INTO upkeep VALUES (1, 0);

  -- The version of the reader that the cursor is from. A file is read again when that rises.
  ALTER TABLE sources ADD COLUMN reader INTEGER NOT NULL DEFAULT 0;
  -- It has all that a search compares with the disk, so that no row with its cursor is read for that.
  CREATE INDEX sources_by_reader ON sources (client, reader, path, stamp, gone) WHERE NOT gone;
  -- As JSON: the correction that is under way, and the parse report.
  ALTER TABLE sources ADD COLUMN correction TEXT;
  ALTER TABLE sources ADD COLUMN remarks TEXT;
  CREATE INDEX sources_unreadable ON sources (key) WHERE error IS NOT NULL;

  -- Blocks of a fragment's commands, edits and commits: see work.ts.
  CREATE TABLE work (
    key INTEGER PRIMARY KEY,
    part INTEGER NOT NULL,
    since INTEGER NOT NULL,
    until INTEGER NOT NULL,
    chars INTEGER NOT NULL,
    names TEXT NOT NULL,
    head BLOB NOT NULL,
    lines BLOB NOT NULL
  );
  -- With the names, so that a look-up by name reads no block.
  CREATE INDEX work_by_part ON work (part, names);
  CREATE INDEX sessions_by_start ON sessions (started_at);
  -- A search weighs a title by its length, and so need not read thousands of rows.
  CREATE INDEX sessions_by_title_length ON sessions (length(title));
  -- As JSON, and as they stand when no process has the session open.
  ALTER TABLE sessions ADD COLUMN failure TEXT;
  ALTER TABLE sessions ADD COLUMN concerns TEXT;
  -- As JSON: how its records say that it runs, and what perch saw of its last run, which no fragment has.
  ALTER TABLE sessions ADD COLUMN options TEXT;
  ALTER TABLE sessions ADD COLUMN run TEXT;
  -- As JSON, for a session from across WSL's border.
  ALTER TABLE sessions ADD COLUMN other_side TEXT;
  -- As JSON: the terminal, editor or desktop app that its records name.
  ALTER TABLE sessions ADD COLUMN app TEXT;

  -- What perch and the user have noted of open sessions: see open-sessions.ts. One may have no row in sessions yet.
  CREATE TABLE open_sessions (
    client TEXT NOT NULL, id TEXT NOT NULL, number INTEGER, pid INTEGER, gone_at INTEGER, jumped_at INTEGER,
    closed_at INTEGER, snoozed_at INTEGER, snoozed_until INTEGER, snoozed_in TEXT, last_state TEXT,
    PRIMARY KEY (client, id)
  ) WITHOUT ROWID;

  -- How many of each feature's own migrations have run.
  CREATE TABLE features (name TEXT PRIMARY KEY, version INTEGER NOT NULL) WITHOUT ROWID;
  `,
]

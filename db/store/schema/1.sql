-- Format 1. Each file in this folder takes a database from the version before it to its own, in
-- one transaction. A file that has been released never changes.

-- One side of a comparison. AUTOINCREMENT, so that the id of a deleted run is never reused.
CREATE TABLE run (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    uid        TEXT NOT NULL UNIQUE,
    job        TEXT,                    -- shared by the runs that were measured together
    label      TEXT NOT NULL,
    source     TEXT,
    created    TEXT NOT NULL,           -- like 2026-03-01T14:05:09Z, which sorts as text
    git_commit TEXT,
    dirty      INTEGER NOT NULL,
    command    TEXT,
    paired     INTEGER NOT NULL,
    control    INTEGER NOT NULL,
    complete   INTEGER NOT NULL,
    warnings   TEXT,                    -- a JSON array of strings
    sweep      TEXT,                    -- from bench-run: a fingerprint of all that its job measures
    shards     INTEGER                  -- from bench-run: how many the job is cut into, often 1
);
CREATE INDEX run_by_label ON run (label, created);
CREATE INDEX run_by_job ON run (job);

-- The share of a run that one bench-run has begun. A run is complete when all of its shards are.
CREATE TABLE shard (
    run      INTEGER NOT NULL REFERENCES run ON DELETE CASCADE,
    number   INTEGER NOT NULL,          -- from 1
    attempt  TEXT NOT NULL,             -- tells a copy of this shard from another measuring of it
    command  TEXT,                      -- that began it; NULL if it was merged from elsewhere
    complete INTEGER NOT NULL,
    PRIMARY KEY (run, number)
) WITHOUT ROWID;

-- One measuring process. Paired runs share theirs.
CREATE TABLE launch (
    id          INTEGER PRIMARY KEY,
    uid         TEXT NOT NULL UNIQUE,
    started     TEXT,
    environment TEXT NOT NULL           -- a JSON object of strings
);

CREATE TABLE run_launch (
    run    INTEGER NOT NULL REFERENCES run ON DELETE CASCADE,
    launch INTEGER NOT NULL REFERENCES launch,
    PRIMARY KEY (run, launch)
) WITHOUT ROWID;
CREATE INDEX run_launch_by_launch ON run_launch (launch);

CREATE TABLE bench_case (
    id        INTEGER PRIMARY KEY,
    name      TEXT NOT NULL,
    benchmark TEXT NOT NULL,
    axes      TEXT NOT NULL,            -- a JSON object
    alias     TEXT NOT NULL,            -- what to match by when names differ, or ''
    UNIQUE (name, benchmark, axes, alias)
);

-- What one launch found of one case, for one run.
CREATE TABLE result (
    id         INTEGER PRIMARY KEY,
    run        INTEGER NOT NULL REFERENCES run ON DELETE CASCADE,
    bench_case INTEGER NOT NULL REFERENCES bench_case,
    launch     INTEGER NOT NULL REFERENCES launch,
    variant    TEXT,
    timer      TEXT,
    on_gpu     INTEGER NOT NULL,
    bytes      REAL,                    -- this and the next two are for one call
    flops      REAL,
    items      REAL,
    item_name  TEXT,
    status     TEXT NOT NULL CHECK (status IN ('ok', 'skipped', 'failed', 'wrong output')),
    reason     TEXT,
    attributes TEXT,                    -- a JSON object of strings
    notes      TEXT,                    -- a JSON array of strings
    position   INTEGER,                 -- of the case in its job's whole sweep, from 1
    UNIQUE (run, bench_case, launch)
);
CREATE INDEX result_by_case ON result (bench_case, run);
CREATE INDEX result_by_launch ON result (launch);
CREATE INDEX result_failures ON result (run) WHERE status IN ('failed', 'wrong output');

-- One metric of a result. Its samples are one JSON array rather than a row each: that is many
-- times smaller and faster, and unlike a blob any SQLite can open it (see the view `samples`).
CREATE TABLE series (
    id        INTEGER PRIMARY KEY,
    result    INTEGER NOT NULL REFERENCES result ON DELETE CASCADE,
    metric    TEXT NOT NULL,
    unit      TEXT NOT NULL,
    better    TEXT CHECK (better IN ('lower', 'higher')),
    count     INTEGER,
    median    REAL,
    mean      REAL,                     -- this and the next only where there are no samples
    deviation REAL,
    samples   TEXT,                     -- null in the array stands for NaN or infinity
    rounds    TEXT,                     -- the round of each sample, or -1; NULL if none has one
    UNIQUE (result, metric)
);

-- The views are the stable interface for users' own queries.

-- `age` is the N of LABEL~N. It goes by date, so that it does not matter in which order runs were
-- imported or merged.
CREATE VIEW runs AS
SELECT id AS run, label,
       row_number() OVER (PARTITION BY label ORDER BY created DESC, id DESC) - 1 AS age,
       job, source, created, git_commit, dirty, command, paired, control, complete
FROM run ORDER BY id;

CREATE VIEW results AS
SELECT run.id AS run, label, name, benchmark, axes, variant, launch.id AS launch, environment,
       status, reason, timer, bytes, flops, items, item_name, attributes, notes, metric, unit,
       better, count, coalesce(median, mean) AS value
FROM run
JOIN result ON result.run = run.id
JOIN bench_case ON bench_case.id = result.bench_case
JOIN launch ON launch.id = result.launch
LEFT JOIN series ON series.result = result.id;

-- JSON's whole numbers would be integers, which SQL divides without a remainder.
CREATE VIEW samples AS
SELECT run.id AS run, label, name, benchmark, axes, variant, status, metric, unit, launch,
       nullif(json_extract(rounds, '$[' || sample.key || ']'), -1) AS round,
       CAST(sample.value AS REAL) AS value
FROM run
JOIN result ON result.run = run.id
JOIN bench_case ON bench_case.id = result.bench_case
JOIN series ON series.result = result.id
JOIN json_each(series.samples) AS sample;

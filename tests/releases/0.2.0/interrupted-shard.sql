PRAGMA application_id = 1111715184;
PRAGMA user_version = 4;
CREATE TABLE acceptance (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    uid     TEXT NOT NULL UNIQUE,
    run     INTEGER NOT NULL REFERENCES run ON DELETE CASCADE,
    filter  TEXT,                       -- NULL for all cases
    who     TEXT NOT NULL,
    why     TEXT NOT NULL,
    created TEXT NOT NULL,
    undone  TEXT                        -- when. The row stays, or a merge would bring it back
);
CREATE TABLE bench_case (
    id        INTEGER PRIMARY KEY,
    name      TEXT NOT NULL,
    benchmark TEXT NOT NULL,
    axes      TEXT NOT NULL,            -- a JSON object
    alias     TEXT NOT NULL,            -- what to match by when names differ, or ''
    UNIQUE (name, benchmark, axes, alias)
);
INSERT INTO "bench_case" VALUES(1,'k/n=2/variant=old','k','{"n":2,"variant":"old"}','');
INSERT INTO "bench_case" VALUES(2,'k/n=2/variant=new','k','{"n":2,"variant":"new"}','');
CREATE TABLE disassembly (
    id       INTEGER PRIMARY KEY,
    hash     TEXT NOT NULL UNIQUE,
    checksum INTEGER NOT NULL,          -- of the SASS
    sass     TEXT NOT NULL
);
CREATE TABLE launch (
    id          INTEGER PRIMARY KEY,
    uid         TEXT NOT NULL UNIQUE,
    started     TEXT,
    environment TEXT NOT NULL           -- a JSON object of strings
);
INSERT INTO "launch" VALUES(1,'3cbef9ebe023c8241a1ff1f0646b5f76','2026-12-31T08:50:32Z','{"device":"host","cpu":"Model CPU","host":"node","system":"Linux","cache":"hot"}');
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
    position   INTEGER, max_abs_error REAL, max_rel_error REAL, note_kinds TEXT,                 -- of the case in its job's whole sweep, from 1
    UNIQUE (run, bench_case, launch)
);
INSERT INTO "result" VALUES(1,1,1,1,'old','host-duration',0,NULL,NULL,NULL,NULL,'ok',NULL,'{"sync":"each","batch":"64"}','["unchecked: there is no reference, check or other side to compare its output with"]',3,NULL,NULL,'["unchecked"]');
INSERT INTO "result" VALUES(2,1,2,1,'new','host-duration',0,NULL,NULL,NULL,NULL,'ok',NULL,'{"sync":"each","batch":"64"}','["unchecked: there is no reference, check or other side to compare its output with"]',4,NULL,NULL,'["unchecked"]');
INSERT INTO "result" VALUES(3,2,1,1,'old','host-duration',0,NULL,NULL,NULL,NULL,'ok',NULL,'{"sync":"each","batch":"64"}','["unchecked: there is no reference, check or other side to compare its output with"]',3,NULL,NULL,'["unchecked"]');
INSERT INTO "result" VALUES(4,2,2,1,'new','host-duration',0,NULL,NULL,NULL,NULL,'ok',NULL,'{"sync":"each","batch":"64"}','["unchecked: there is no reference, check or other side to compare its output with"]',4,NULL,NULL,'["unchecked"]');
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
, code TEXT, thresholds TEXT);
INSERT INTO "run" VALUES(1,'c9d922776e7c7cd87933ccd6748445ae','weekly','before','sweep.c (A=1)','2026-12-31T08:50:32Z','c0ffee',0,'bench-run --db interrupted.db before=sweep.c after=sweep.c --cflags after:-DAFTER --env A=1 --sync each --seed 3 --launches 2 --device host --rounds 3 --commit c0ffee --job weekly --shard 2/2',1,0,0,NULL,'f1359236562cedea1dd24bf152ac3a1b',2,'3ec3b46623763b0e2b8ea7d93b5d5308',NULL);
INSERT INTO "run" VALUES(2,'3d9c3b774f5ff9806939d2ccef74c5f8','weekly','after','sweep.c (-DAFTER A=1)','2026-12-31T08:50:32Z','c0ffee',0,'bench-run --db interrupted.db before=sweep.c after=sweep.c --cflags after:-DAFTER --env A=1 --sync each --seed 3 --launches 2 --device host --rounds 3 --commit c0ffee --job weekly --shard 2/2',1,0,0,NULL,'f1359236562cedea1dd24bf152ac3a1b',2,'3ec3b46623763b0e2b8ea7d93b5d5308',NULL);
CREATE TABLE run_launch (
    run    INTEGER NOT NULL REFERENCES run ON DELETE CASCADE,
    launch INTEGER NOT NULL REFERENCES launch,
    PRIMARY KEY (run, launch)
) WITHOUT ROWID;
INSERT INTO "run_launch" VALUES(1,1);
INSERT INTO "run_launch" VALUES(2,1);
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
INSERT INTO "series" VALUES(1,1,'time','s','lower',3,1.217686e-05,1.21635033333333326716e-05,NULL,'[1.218234e-05,1.217686e-05,1.213131e-05]','[0,1,2]');
INSERT INTO "series" VALUES(2,1,'value','count',NULL,3,2.0,2.0,NULL,'[2,2,2]','[0,1,2]');
INSERT INTO "series" VALUES(3,2,'time','s','lower',3,1.217953e-05,1.21875166666666664831e-05,NULL,'[1.224341e-05,1.217953e-05,1.213961e-05]','[0,1,2]');
INSERT INTO "series" VALUES(4,2,'value','count',NULL,3,2.0,2.0,NULL,'[2,2,2]','[0,1,2]');
INSERT INTO "series" VALUES(5,3,'time','s','lower',3,1.21742e-05,1.21633433333333333377e-05,NULL,'[1.21742e-05,1.217967e-05,1.213616e-05]','[0,1,2]');
INSERT INTO "series" VALUES(6,3,'value','count',NULL,3,2.0,2.0,NULL,'[2,2,2]','[0,1,2]');
INSERT INTO "series" VALUES(7,4,'time','s','lower',3,1.217875e-05,1.22396999999999990418e-05,NULL,'[1.217875e-05,1.216638e-05,1.237397e-05]','[0,1,2]');
INSERT INTO "series" VALUES(8,4,'value','count',NULL,3,2.0,2.0,NULL,'[2,2,2]','[0,1,2]');
CREATE TABLE shard (
    run      INTEGER NOT NULL REFERENCES run ON DELETE CASCADE,
    number   INTEGER NOT NULL,          -- from 1
    attempt  TEXT NOT NULL,             -- tells a copy of this shard from another measuring of it
    command  TEXT,                      -- that began it; NULL if it was merged from elsewhere
    complete INTEGER NOT NULL,
    PRIMARY KEY (run, number)
) WITHOUT ROWID;
INSERT INTO "shard" VALUES(1,2,'9834df9df5610a1754a7c7e3963c16ce','bench-run --db interrupted.db before=sweep.c after=sweep.c --cflags after:-DAFTER --env A=1 --sync each --seed 3 --launches 2 --device host --rounds 3 --commit c0ffee --job weekly --shard 2/2',0);
INSERT INTO "shard" VALUES(2,2,'9834df9df5610a1754a7c7e3963c16ce','bench-run --db interrupted.db before=sweep.c after=sweep.c --cflags after:-DAFTER --env A=1 --sync each --seed 3 --launches 2 --device host --rounds 3 --commit c0ffee --job weekly --shard 2/2',0);
CREATE INDEX run_by_label ON run (label, created);
CREATE INDEX run_by_job ON run (job);
CREATE INDEX run_launch_by_launch ON run_launch (launch);
CREATE INDEX result_by_case ON result (bench_case, run);
CREATE INDEX result_by_launch ON result (launch);
CREATE INDEX result_failures ON result (run) WHERE status IN ('failed', 'wrong output');
CREATE VIEW runs AS
SELECT id AS run, label,
       row_number() OVER (PARTITION BY label ORDER BY created DESC, id DESC) - 1 AS age,
       job, source, created, git_commit, dirty, command, paired, control, complete
FROM run ORDER BY id;
CREATE VIEW samples AS
SELECT run.id AS run, label, name, benchmark, axes, variant, status, metric, unit, launch,
       nullif(json_extract(rounds, '$[' || sample.key || ']'), -1) AS round,
       CAST(sample.value AS REAL) AS value
FROM run
JOIN result ON result.run = run.id
JOIN bench_case ON bench_case.id = result.bench_case
JOIN series ON series.result = result.id
JOIN json_each(series.samples) AS sample;
CREATE VIEW results AS
SELECT run.id AS run, label, name, benchmark, axes, variant, launch.id AS launch, environment,
       status, reason, timer, bytes, flops, items, item_name, attributes, notes, metric, unit,
       better, count, coalesce(median, mean) AS value, note_kinds, max_abs_error, max_rel_error
FROM run
JOIN result ON result.run = run.id
JOIN bench_case ON bench_case.id = result.bench_case
JOIN launch ON launch.id = result.launch
LEFT JOIN series ON series.result = result.id;
CREATE INDEX acceptance_by_run ON acceptance (run);
CREATE VIEW acceptances AS
SELECT acceptance.id AS acceptance, run, label, filter, who, why, acceptance.created, undone
FROM acceptance JOIN run ON run.id = run ORDER BY acceptance.id;
CREATE VIEW machine_code AS
SELECT run.id AS run, label, name, variant, CAST(substr(attribute.key, 8) AS INTEGER) AS rank,
       json_extract(attributes, '$."' || replace(attribute.key, '.code', '') || '"') AS kernel,
       attribute.value AS hash,
       (SELECT sass FROM disassembly WHERE hash = attribute.value) AS sass
FROM run
JOIN result ON result.run = run.id
JOIN bench_case ON bench_case.id = result.bench_case
JOIN json_each(attributes) AS attribute
WHERE attribute.key GLOB 'kernel.[0-9]*.code'
AND result.id = (SELECT min(id) FROM result AS own
                 WHERE own.run = result.run AND own.bench_case = result.bench_case);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('run',2);

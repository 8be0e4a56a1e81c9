PRAGMA application_id = 1111715184;
PRAGMA user_version = 1;
CREATE TABLE bench_case (
    id        INTEGER PRIMARY KEY,
    name      TEXT NOT NULL,
    benchmark TEXT NOT NULL,
    axes      TEXT NOT NULL,            -- a JSON object
    alias     TEXT NOT NULL,            -- what to match by when names differ, or ''
    UNIQUE (name, benchmark, axes, alias)
);
INSERT INTO "bench_case" VALUES(1,'k/n=1/variant=old','k','{"n":1,"variant":"old"}','');
INSERT INTO "bench_case" VALUES(2,'k/n=1/variant=new','k','{"n":1,"variant":"new"}','');
INSERT INTO "bench_case" VALUES(3,'k/n=3/variant=old','k','{"n":3,"variant":"old"}','');
INSERT INTO "bench_case" VALUES(4,'k/n=3/variant=new','k','{"n":3,"variant":"new"}','');
CREATE TABLE launch (
    id          INTEGER PRIMARY KEY,
    uid         TEXT NOT NULL UNIQUE,
    started     TEXT,
    environment TEXT NOT NULL           -- a JSON object of strings
);
INSERT INTO "launch" VALUES(1,'4cf1437989723f1dc2fa3b69dc26e339','2026-12-26T12:49:03Z','{"device":"host","cpu":"Model CPU","host":"node","system":"Linux","cache":"hot"}');
INSERT INTO "launch" VALUES(2,'fd79b25b9e290a207e69d874f1eb7af6','2026-12-26T12:49:03Z','{"device":"host","cpu":"Model CPU","host":"node","system":"Linux","cache":"hot"}');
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
INSERT INTO "result" VALUES(1,1,1,1,'old','host-duration',0,NULL,NULL,NULL,NULL,'ok',NULL,'{"sync":"each","batch":"64"}','["unchecked: there is no reference, check or other side''s output to hold it against"]',1);
INSERT INTO "result" VALUES(2,1,2,1,'new','host-duration',0,NULL,NULL,NULL,NULL,'ok',NULL,'{"sync":"each","batch":"64"}','["unchecked: there is no reference, check or other side''s output to hold it against"]',2);
INSERT INTO "result" VALUES(3,2,1,1,'old','host-duration',0,NULL,NULL,NULL,NULL,'ok',NULL,'{"sync":"each","batch":"64"}','["unchecked: there is no reference, check or other side''s output to hold it against"]',1);
INSERT INTO "result" VALUES(4,2,2,1,'new','host-duration',0,NULL,NULL,NULL,NULL,'ok',NULL,'{"sync":"each","batch":"64"}','["unchecked: there is no reference, check or other side''s output to hold it against"]',2);
INSERT INTO "result" VALUES(5,1,3,1,'old','host-duration',0,NULL,NULL,NULL,NULL,'ok',NULL,'{"sync":"each","batch":"256"}','["unchecked: there is no reference, check or other side''s output to hold it against"]',5);
INSERT INTO "result" VALUES(6,1,4,1,'new','host-duration',0,NULL,NULL,NULL,NULL,'ok',NULL,'{"sync":"each","batch":"256"}','["unchecked: there is no reference, check or other side''s output to hold it against"]',6);
INSERT INTO "result" VALUES(7,2,3,1,'old','host-duration',0,NULL,NULL,NULL,NULL,'ok',NULL,'{"sync":"each","batch":"256"}','["unchecked: there is no reference, check or other side''s output to hold it against"]',5);
INSERT INTO "result" VALUES(8,2,4,1,'new','host-duration',0,NULL,NULL,NULL,NULL,'ok',NULL,'{"sync":"each","batch":"256"}','["unchecked: there is no reference, check or other side''s output to hold it against"]',6);
INSERT INTO "result" VALUES(9,1,1,2,'old','host-duration',0,NULL,NULL,NULL,NULL,'ok',NULL,'{"sync":"each","batch":"64"}','["unchecked: there is no reference, check or other side''s output to hold it against"]',1);
INSERT INTO "result" VALUES(10,1,2,2,'new','host-duration',0,NULL,NULL,NULL,NULL,'ok',NULL,'{"sync":"each","batch":"64"}','["unchecked: there is no reference, check or other side''s output to hold it against"]',2);
INSERT INTO "result" VALUES(11,2,1,2,'old','host-duration',0,NULL,NULL,NULL,NULL,'ok',NULL,'{"sync":"each","batch":"64"}','["unchecked: there is no reference, check or other side''s output to hold it against"]',1);
INSERT INTO "result" VALUES(12,2,2,2,'new','host-duration',0,NULL,NULL,NULL,NULL,'ok',NULL,'{"sync":"each","batch":"64"}','["unchecked: there is no reference, check or other side''s output to hold it against"]',2);
INSERT INTO "result" VALUES(13,1,3,2,'old','host-duration',0,NULL,NULL,NULL,NULL,'ok',NULL,'{"sync":"each","batch":"64"}','["unchecked: there is no reference, check or other side''s output to hold it against"]',5);
INSERT INTO "result" VALUES(14,1,4,2,'new','host-duration',0,NULL,NULL,NULL,NULL,'ok',NULL,'{"sync":"each","batch":"64"}','["unchecked: there is no reference, check or other side''s output to hold it against"]',6);
INSERT INTO "result" VALUES(15,2,3,2,'old','host-duration',0,NULL,NULL,NULL,NULL,'ok',NULL,'{"sync":"each","batch":"64"}','["unchecked: there is no reference, check or other side''s output to hold it against"]',5);
INSERT INTO "result" VALUES(16,2,4,2,'new','host-duration',0,NULL,NULL,NULL,NULL,'ok',NULL,'{"sync":"each","batch":"64"}','["unchecked: there is no reference, check or other side''s output to hold it against"]',6);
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
INSERT INTO "run" VALUES(1,'c9d922776e7c7cd87933ccd6748445ae','weekly','before','sweep.c (A=1)','2026-12-26T12:49:03Z','c0ffee',0,'bench-run before=sweep.c after=sweep.c --cflags after:-DAFTER --env A=1 --sync each --seed 3 --launches 2 --device host --rounds 3 --commit c0ffee --job weekly --shard 1/2 --db finished.db',1,0,0,NULL,'f1359236562cedea1dd24bf152ac3a1b',2);
INSERT INTO "run" VALUES(2,'3d9c3b774f5ff9806939d2ccef74c5f8','weekly','after','sweep.c (-DAFTER A=1)','2026-12-26T12:49:03Z','c0ffee',0,'bench-run before=sweep.c after=sweep.c --cflags after:-DAFTER --env A=1 --sync each --seed 3 --launches 2 --device host --rounds 3 --commit c0ffee --job weekly --shard 1/2 --db finished.db',1,0,0,NULL,'f1359236562cedea1dd24bf152ac3a1b',2);
CREATE TABLE run_launch (
    run    INTEGER NOT NULL REFERENCES run ON DELETE CASCADE,
    launch INTEGER NOT NULL REFERENCES launch,
    PRIMARY KEY (run, launch)
) WITHOUT ROWID;
INSERT INTO "run_launch" VALUES(1,1);
INSERT INTO "run_launch" VALUES(2,1);
INSERT INTO "run_launch" VALUES(1,2);
INSERT INTO "run_launch" VALUES(2,2);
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
INSERT INTO "series" VALUES(1,1,'time','s','lower',3,1.387386e-05,NULL,NULL,'[1.334563e-05,1.459042e-05,1.387386e-05]','[0,1,2]');
INSERT INTO "series" VALUES(2,1,'value','count',NULL,3,1.0,NULL,NULL,'[1,1,1]','[0,1,2]');
INSERT INTO "series" VALUES(3,2,'time','s','lower',3,1.32902e-05,NULL,NULL,'[1.320169e-05,1.32902e-05,1.404261e-05]','[0,1,2]');
INSERT INTO "series" VALUES(4,2,'value','count',NULL,3,1.0,NULL,NULL,'[1,1,1]','[0,1,2]');
INSERT INTO "series" VALUES(5,3,'time','s','lower',3,1.355852e-05,NULL,NULL,'[1.283911e-05,1.386191e-05,1.355852e-05]','[0,1,2]');
INSERT INTO "series" VALUES(6,3,'value','count',NULL,3,1.0,NULL,NULL,'[1,1,1]','[0,1,2]');
INSERT INTO "series" VALUES(7,4,'time','s','lower',3,1.377147e-05,NULL,NULL,'[1.251553e-05,1.402597e-05,1.377147e-05]','[0,1,2]');
INSERT INTO "series" VALUES(8,4,'value','count',NULL,3,1.0,NULL,NULL,'[1,1,1]','[0,1,2]');
INSERT INTO "series" VALUES(9,5,'time','s','lower',3,1.117407e-05,NULL,NULL,'[1.164673e-05,1.117407e-05,1.076803e-05]','[0,1,2]');
INSERT INTO "series" VALUES(10,5,'value','count',NULL,3,3.0,NULL,NULL,'[3,3,3]','[0,1,2]');
INSERT INTO "series" VALUES(11,6,'time','s','lower',3,1.116958e-05,NULL,NULL,'[1.115116e-05,1.150327e-05,1.116958e-05]','[0,1,2]');
INSERT INTO "series" VALUES(12,6,'value','count',NULL,3,3.0,NULL,NULL,'[3,3,3]','[0,1,2]');
INSERT INTO "series" VALUES(13,7,'time','s','lower',3,1.124162e-05,NULL,NULL,'[1.195736e-05,1.124162e-05,1.116637e-05]','[0,1,2]');
INSERT INTO "series" VALUES(14,7,'value','count',NULL,3,3.0,NULL,NULL,'[3,3,3]','[0,1,2]');
INSERT INTO "series" VALUES(15,8,'time','s','lower',3,1.124221e-05,NULL,NULL,'[1.154143e-05,1.124221e-05,1.090546e-05]','[0,1,2]');
INSERT INTO "series" VALUES(16,8,'value','count',NULL,3,3.0,NULL,NULL,'[3,3,3]','[0,1,2]');
INSERT INTO "series" VALUES(17,9,'time','s','lower',3,1.129472e-05,NULL,NULL,'[1.129472e-05,1.309167e-05,1.124205e-05]','[0,1,2]');
INSERT INTO "series" VALUES(18,9,'value','count',NULL,3,1.0,NULL,NULL,'[1,1,1]','[0,1,2]');
INSERT INTO "series" VALUES(19,10,'time','s','lower',3,1.264745e-05,NULL,NULL,'[1.114331e-05,1.264745e-05,1.427648e-05]','[0,1,2]');
INSERT INTO "series" VALUES(20,10,'value','count',NULL,3,1.0,NULL,NULL,'[1,1,1]','[0,1,2]');
INSERT INTO "series" VALUES(21,11,'time','s','lower',3,1.272956e-05,NULL,NULL,'[1.129367e-05,1.272956e-05,1.30725e-05]','[0,1,2]');
INSERT INTO "series" VALUES(22,11,'value','count',NULL,3,1.0,NULL,NULL,'[1,1,1]','[0,1,2]');
INSERT INTO "series" VALUES(23,12,'time','s','lower',3,1.268917e-05,NULL,NULL,'[1.113275e-05,1.313595e-05,1.268917e-05]','[0,1,2]');
INSERT INTO "series" VALUES(24,12,'value','count',NULL,3,1.0,NULL,NULL,'[1,1,1]','[0,1,2]');
INSERT INTO "series" VALUES(25,13,'time','s','lower',3,1.14467e-05,NULL,NULL,'[1.137052e-05,1.206487e-05,1.14467e-05]','[0,1,2]');
INSERT INTO "series" VALUES(26,13,'value','count',NULL,3,3.0,NULL,NULL,'[3,3,3]','[0,1,2]');
INSERT INTO "series" VALUES(27,14,'time','s','lower',3,1.113916e-05,NULL,NULL,'[1.241383e-05,1.113916e-05,1.073105e-05]','[0,1,2]');
INSERT INTO "series" VALUES(28,14,'value','count',NULL,3,3.0,NULL,NULL,'[3,3,3]','[0,1,2]');
INSERT INTO "series" VALUES(29,15,'time','s','lower',3,1.184652e-05,NULL,NULL,'[1.188731e-05,1.184652e-05,1.082323e-05]','[0,1,2]');
INSERT INTO "series" VALUES(30,15,'value','count',NULL,3,3.0,NULL,NULL,'[3,3,3]','[0,1,2]');
INSERT INTO "series" VALUES(31,16,'time','s','lower',3,1.117506e-05,NULL,NULL,'[1.204913e-05,1.08642e-05,1.117506e-05]','[0,1,2]');
INSERT INTO "series" VALUES(32,16,'value','count',NULL,3,3.0,NULL,NULL,'[3,3,3]','[0,1,2]');
CREATE TABLE shard (
    run      INTEGER NOT NULL REFERENCES run ON DELETE CASCADE,
    number   INTEGER NOT NULL,          -- from 1
    attempt  TEXT NOT NULL,             -- tells a copy of this shard from another measuring of it
    command  TEXT,                      -- that began it; NULL if it was merged from elsewhere
    complete INTEGER NOT NULL,
    PRIMARY KEY (run, number)
) WITHOUT ROWID;
INSERT INTO "shard" VALUES(1,1,'be29456af245bdde994d48d7ef594752','bench-run before=sweep.c after=sweep.c --cflags after:-DAFTER --env A=1 --sync each --seed 3 --launches 2 --device host --rounds 3 --commit c0ffee --job weekly --shard 1/2 --db finished.db',1);
INSERT INTO "shard" VALUES(2,1,'be29456af245bdde994d48d7ef594752','bench-run before=sweep.c after=sweep.c --cflags after:-DAFTER --env A=1 --sync each --seed 3 --launches 2 --device host --rounds 3 --commit c0ffee --job weekly --shard 1/2 --db finished.db',1);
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
CREATE VIEW results AS
SELECT run.id AS run, label, name, benchmark, axes, variant, launch.id AS launch, environment,
       status, reason, timer, bytes, flops, items, item_name, attributes, notes, metric, unit,
       better, count, coalesce(median, mean) AS value
FROM run
JOIN result ON result.run = run.id
JOIN bench_case ON bench_case.id = result.bench_case
JOIN launch ON launch.id = result.launch
LEFT JOIN series ON series.result = result.id;
CREATE VIEW samples AS
SELECT run.id AS run, label, name, benchmark, axes, variant, status, metric, unit, launch,
       nullif(json_extract(rounds, '$[' || sample.key || ']'), -1) AS round,
       CAST(sample.value AS REAL) AS value
FROM run
JOIN result ON result.run = run.id
JOIN bench_case ON bench_case.id = result.bench_case
JOIN series ON series.result = result.id
JOIN json_each(series.samples) AS sample;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('run',2);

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
INSERT INTO "launch" VALUES(1,'083fb29d2c9906f555c9699160be52e8','2026-12-26T11:07:51Z','{"device":"host","cpu":"Model CPU","host":"node","system":"Linux","cache":"hot"}');
INSERT INTO "launch" VALUES(2,'edbb7aeaacea99f5ae9e8adc0e041e33','2026-12-26T11:07:51Z','{"device":"host","cpu":"Model CPU","host":"node","system":"Linux","cache":"hot"}');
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
INSERT INTO "result" VALUES(1,1,1,1,'old','host-duration',0,NULL,NULL,NULL,NULL,'ok',NULL,'{"sync":"each","batch":"128"}','["unchecked: there is no reference, check or other side''s output to hold it against"]',1);
INSERT INTO "result" VALUES(2,1,2,1,'new','host-duration',0,NULL,NULL,NULL,NULL,'ok',NULL,'{"sync":"each","batch":"128"}','["unchecked: there is no reference, check or other side''s output to hold it against"]',2);
INSERT INTO "result" VALUES(3,2,1,1,'old','host-duration',0,NULL,NULL,NULL,NULL,'ok',NULL,'{"sync":"each","batch":"128"}','["unchecked: there is no reference, check or other side''s output to hold it against"]',1);
INSERT INTO "result" VALUES(4,2,2,1,'new','host-duration',0,NULL,NULL,NULL,NULL,'ok',NULL,'{"sync":"each","batch":"128"}','["unchecked: there is no reference, check or other side''s output to hold it against"]',2);
INSERT INTO "result" VALUES(5,1,3,1,'old','host-duration',0,NULL,NULL,NULL,NULL,'ok',NULL,'{"sync":"each","batch":"256"}','["unchecked: there is no reference, check or other side''s output to hold it against"]',5);
INSERT INTO "result" VALUES(6,1,4,1,'new','host-duration',0,NULL,NULL,NULL,NULL,'ok',NULL,'{"sync":"each","batch":"256"}','["unchecked: there is no reference, check or other side''s output to hold it against"]',6);
INSERT INTO "result" VALUES(7,2,3,1,'old','host-duration',0,NULL,NULL,NULL,NULL,'ok',NULL,'{"sync":"each","batch":"256"}','["unchecked: there is no reference, check or other side''s output to hold it against"]',5);
INSERT INTO "result" VALUES(8,2,4,1,'new','host-duration',0,NULL,NULL,NULL,NULL,'ok',NULL,'{"sync":"each","batch":"256"}','["unchecked: there is no reference, check or other side''s output to hold it against"]',6);
INSERT INTO "result" VALUES(9,1,1,2,'old','host-duration',0,NULL,NULL,NULL,NULL,'ok',NULL,'{"sync":"each","batch":"128"}','["unchecked: there is no reference, check or other side''s output to hold it against"]',1);
INSERT INTO "result" VALUES(10,1,2,2,'new','host-duration',0,NULL,NULL,NULL,NULL,'ok',NULL,'{"sync":"each","batch":"128"}','["unchecked: there is no reference, check or other side''s output to hold it against"]',2);
INSERT INTO "result" VALUES(11,2,1,2,'old','host-duration',0,NULL,NULL,NULL,NULL,'ok',NULL,'{"sync":"each","batch":"128"}','["unchecked: there is no reference, check or other side''s output to hold it against"]',1);
INSERT INTO "result" VALUES(12,2,2,2,'new','host-duration',0,NULL,NULL,NULL,NULL,'ok',NULL,'{"sync":"each","batch":"128"}','["unchecked: there is no reference, check or other side''s output to hold it against"]',2);
INSERT INTO "result" VALUES(13,1,3,2,'old','host-duration',0,NULL,NULL,NULL,NULL,'ok',NULL,'{"sync":"each","batch":"128"}','["unchecked: there is no reference, check or other side''s output to hold it against"]',5);
INSERT INTO "result" VALUES(14,1,4,2,'new','host-duration',0,NULL,NULL,NULL,NULL,'ok',NULL,'{"sync":"each","batch":"128"}','["unchecked: there is no reference, check or other side''s output to hold it against"]',6);
INSERT INTO "result" VALUES(15,2,3,2,'old','host-duration',0,NULL,NULL,NULL,NULL,'ok',NULL,'{"sync":"each","batch":"128"}','["unchecked: there is no reference, check or other side''s output to hold it against"]',5);
INSERT INTO "result" VALUES(16,2,4,2,'new','host-duration',0,NULL,NULL,NULL,NULL,'ok',NULL,'{"sync":"each","batch":"128"}','["unchecked: there is no reference, check or other side''s output to hold it against"]',6);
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
INSERT INTO "run" VALUES(1,'c9d922776e7c7cd87933ccd6748445ae','weekly','before','sweep.c (A=1)','2026-12-26T11:07:51Z','c0ffee',0,'bench-run before=sweep.c after=sweep.c --cflags after:-DAFTER --env A=1 --sync each --seed 3 --launches 2 --device host --rounds 3 --commit c0ffee --job weekly --shard 1/2 --db finished.db',1,0,0,NULL,'f1359236562cedea1dd24bf152ac3a1b',2);
INSERT INTO "run" VALUES(2,'3d9c3b774f5ff9806939d2ccef74c5f8','weekly','after','sweep.c (-DAFTER A=1)','2026-12-26T11:07:51Z','c0ffee',0,'bench-run before=sweep.c after=sweep.c --cflags after:-DAFTER --env A=1 --sync each --seed 3 --launches 2 --device host --rounds 3 --commit c0ffee --job weekly --shard 1/2 --db finished.db',1,0,0,NULL,'f1359236562cedea1dd24bf152ac3a1b',2);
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
INSERT INTO "series" VALUES(1,1,'time','s','lower',3,5.730242e-06,NULL,NULL,'[6.493344e-06,5.328281e-06,5.730242e-06]','[0,1,2]');
INSERT INTO "series" VALUES(2,1,'value','count',NULL,3,1.0,NULL,NULL,'[1,1,1]','[0,1,2]');
INSERT INTO "series" VALUES(3,2,'time','s','lower',3,6.030094e-06,NULL,NULL,'[6.030094e-06,6.238703e-06,5.697992e-06]','[0,1,2]');
INSERT INTO "series" VALUES(4,2,'value','count',NULL,3,1.0,NULL,NULL,'[1,1,1]','[0,1,2]');
INSERT INTO "series" VALUES(5,3,'time','s','lower',3,6.243367e-06,NULL,NULL,'[6.243367e-06,6.315477e-06,5.652789e-06]','[0,1,2]');
INSERT INTO "series" VALUES(6,3,'value','count',NULL,3,1.0,NULL,NULL,'[1,1,1]','[0,1,2]');
INSERT INTO "series" VALUES(7,4,'time','s','lower',3,5.982164e-06,NULL,NULL,'[5.982164e-06,6.011805e-06,5.721031e-06]','[0,1,2]');
INSERT INTO "series" VALUES(8,4,'value','count',NULL,3,1.0,NULL,NULL,'[1,1,1]','[0,1,2]');
INSERT INTO "series" VALUES(9,5,'time','s','lower',3,5.840145e-06,NULL,NULL,'[5.840145e-06,5.825082e-06,5.867867e-06]','[0,1,2]');
INSERT INTO "series" VALUES(10,5,'value','count',NULL,3,3.0,NULL,NULL,'[3,3,3]','[0,1,2]');
INSERT INTO "series" VALUES(11,6,'time','s','lower',3,5.711895e-06,NULL,NULL,'[5.52002e-06,6.014234e-06,5.711895e-06]','[0,1,2]');
INSERT INTO "series" VALUES(12,6,'value','count',NULL,3,3.0,NULL,NULL,'[3,3,3]','[0,1,2]');
INSERT INTO "series" VALUES(13,7,'time','s','lower',3,5.670906e-06,NULL,NULL,'[5.803949e-06,5.580262e-06,5.670906e-06]','[0,1,2]');
INSERT INTO "series" VALUES(14,7,'value','count',NULL,3,3.0,NULL,NULL,'[3,3,3]','[0,1,2]');
INSERT INTO "series" VALUES(15,8,'time','s','lower',3,5.852457e-06,NULL,NULL,'[6.094844e-06,5.651391e-06,5.852457e-06]','[0,1,2]');
INSERT INTO "series" VALUES(16,8,'value','count',NULL,3,3.0,NULL,NULL,'[3,3,3]','[0,1,2]');
INSERT INTO "series" VALUES(17,9,'time','s','lower',3,5.945578e-06,NULL,NULL,'[5.310664e-06,6.422367e-06,5.945578e-06]','[0,1,2]');
INSERT INTO "series" VALUES(18,9,'value','count',NULL,3,1.0,NULL,NULL,'[1,1,1]','[0,1,2]');
INSERT INTO "series" VALUES(19,10,'time','s','lower',3,5.567953e-06,NULL,NULL,'[5.46743e-06,5.567953e-06,6.19268e-06]','[0,1,2]');
INSERT INTO "series" VALUES(20,10,'value','count',NULL,3,1.0,NULL,NULL,'[1,1,1]','[0,1,2]');
INSERT INTO "series" VALUES(21,11,'time','s','lower',3,6.010984e-06,NULL,NULL,'[5.608125e-06,6.010984e-06,6.300172e-06]','[0,1,2]');
INSERT INTO "series" VALUES(22,11,'value','count',NULL,3,1.0,NULL,NULL,'[1,1,1]','[0,1,2]');
INSERT INTO "series" VALUES(23,12,'time','s','lower',3,5.838742e-06,NULL,NULL,'[5.838742e-06,5.546234e-06,6.476078e-06]','[0,1,2]');
INSERT INTO "series" VALUES(24,12,'value','count',NULL,3,1.0,NULL,NULL,'[1,1,1]','[0,1,2]');
INSERT INTO "series" VALUES(25,13,'time','s','lower',3,5.95057e-06,NULL,NULL,'[6.399e-06,5.698695e-06,5.95057e-06]','[0,1,2]');
INSERT INTO "series" VALUES(26,13,'value','count',NULL,3,3.0,NULL,NULL,'[3,3,3]','[0,1,2]');
INSERT INTO "series" VALUES(27,14,'time','s','lower',3,5.840719e-06,NULL,NULL,'[6.265203e-06,5.712969e-06,5.840719e-06]','[0,1,2]');
INSERT INTO "series" VALUES(28,14,'value','count',NULL,3,3.0,NULL,NULL,'[3,3,3]','[0,1,2]');
INSERT INTO "series" VALUES(29,15,'time','s','lower',3,5.949633e-06,NULL,NULL,'[5.717156e-06,6.022633e-06,5.949633e-06]','[0,1,2]');
INSERT INTO "series" VALUES(30,15,'value','count',NULL,3,3.0,NULL,NULL,'[3,3,3]','[0,1,2]');
INSERT INTO "series" VALUES(31,16,'time','s','lower',3,6.687039e-06,NULL,NULL,'[6.687039e-06,1.200409e-05,5.768563e-06]','[0,1,2]');
INSERT INTO "series" VALUES(32,16,'value','count',NULL,3,3.0,NULL,NULL,'[3,3,3]','[0,1,2]');
CREATE TABLE shard (
    run      INTEGER NOT NULL REFERENCES run ON DELETE CASCADE,
    number   INTEGER NOT NULL,          -- from 1
    attempt  TEXT NOT NULL,             -- tells a copy of this shard from another measuring of it
    command  TEXT,                      -- that began it; NULL if it was merged from elsewhere
    complete INTEGER NOT NULL,
    PRIMARY KEY (run, number)
) WITHOUT ROWID;
INSERT INTO "shard" VALUES(1,1,'c8e7b01befcc655cfe8b95961ec807f1','bench-run before=sweep.c after=sweep.c --cflags after:-DAFTER --env A=1 --sync each --seed 3 --launches 2 --device host --rounds 3 --commit c0ffee --job weekly --shard 1/2 --db finished.db',1);
INSERT INTO "shard" VALUES(2,1,'c8e7b01befcc655cfe8b95961ec807f1','bench-run before=sweep.c after=sweep.c --cflags after:-DAFTER --env A=1 --sync each --seed 3 --launches 2 --device host --rounds 3 --commit c0ffee --job weekly --shard 1/2 --db finished.db',1);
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

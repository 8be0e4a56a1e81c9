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
INSERT INTO "acceptance" VALUES(1,'fdb53aeb92c24420b1b85790fdaa6a22',20,'^k','ci','more work','2026-12-31T08:50:32Z',NULL);
CREATE TABLE bench_case (
    id        INTEGER PRIMARY KEY,
    name      TEXT NOT NULL,
    benchmark TEXT NOT NULL,
    axes      TEXT NOT NULL,            -- a JSON object
    alias     TEXT NOT NULL,            -- what to match by when names differ, or ''
    UNIQUE (name, benchmark, axes, alias)
);
INSERT INTO "bench_case" VALUES(1,'scale','scale','{}','');
INSERT INTO "bench_case" VALUES(2,'total','total','{}','');
INSERT INTO "bench_case" VALUES(3,'k','k','{}','k');
INSERT INTO "bench_case" VALUES(4,'copy to device','copy to device','{}','copy to device');
INSERT INTO "bench_case" VALUES(5,'shape: k/grid=4x2/block=256/shared=128','shape: k','{"grid":"4x2","block":256,"shared":128}','');
INSERT INTO "bench_case" VALUES(6,'shape: copy to device/bytes=64','shape: copy to device','{"bytes":64}','');
INSERT INTO "bench_case" VALUES(7,'shape: k/grid=4x2/block=64/shared=128','shape: k','{"grid":"4x2","block":64,"shared":128}','');
INSERT INTO "bench_case" VALUES(8,'k/n=1','k','{"n":1}','k/n=1');
INSERT INTO "bench_case" VALUES(9,'k/n=2','k','{"n":2}','k/n=2');
INSERT INTO "bench_case" VALUES(10,'k/n=4','k','{"n":4}','k/n=4');
INSERT INTO "bench_case" VALUES(11,'k/n=8','k','{"n":8}','k/n=8');
INSERT INTO "bench_case" VALUES(12,'k','k','{}','');
INSERT INTO "bench_case" VALUES(13,'copy/1024','copy','{"arg1":1024}','');
INSERT INTO "bench_case" VALUES(14,'copy/4096','copy','{"arg1":4096}','');
INSERT INTO "bench_case" VALUES(15,'broken','broken','{}','');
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
INSERT INTO "launch" VALUES(1,'100fcb16f4ab064dcf8162280e9b01f8','2026-12-31T08:50:32Z','{"device":"cuda","cpu":"Model CPU","host":"node","system":"Linux","cache":"hot"}');
INSERT INTO "launch" VALUES(2,'d4961e54d8428ea7e0587b891491a6c2','2026-12-31T08:50:32Z','{"gpu":"Fake","cupti_version":"13.99.99","device":"cuda","host":"node"}');
INSERT INTO "launch" VALUES(3,'a126379609dbba6abd131e057fa40543','2026-12-31T08:50:32Z','{"gpu":"Fake","cupti_version":"13.99.99","device":"cuda","host":"node"}');
INSERT INTO "launch" VALUES(4,'bfd7ab02f85ff85e3323ba6abbfb4a17',NULL,'{}');
INSERT INTO "launch" VALUES(5,'a9890143618eab570e0852eea9238736',NULL,'{}');
INSERT INTO "launch" VALUES(6,'26556438b7de787a87285ac1c41f06ef',NULL,'{"commit":"c1"}');
INSERT INTO "launch" VALUES(7,'e35ee69eee0b2b8d17cb5dd3327f0aa9',NULL,'{"commit":"c2"}');
INSERT INTO "launch" VALUES(8,'8cc1e6b6fa576b91841522f3c24631d9',NULL,'{"commit":"c3"}');
INSERT INTO "launch" VALUES(9,'208f2e51bcafc8974e64457c35d629e6',NULL,'{"commit":"c4"}');
INSERT INTO "launch" VALUES(10,'c1dcc9b7b6a57a63e99a1dede6fed246',NULL,'{"commit":"c5"}');
INSERT INTO "launch" VALUES(11,'7871f0099ea53f25debf13cf366aa4ef',NULL,'{"commit":"c6"}');
INSERT INTO "launch" VALUES(12,'91a1bce566b029c0db5d537462215579',NULL,'{"commit":"c7"}');
INSERT INTO "launch" VALUES(13,'81cf6ca14547800641c5d9b2d7c989b6',NULL,'{"commit":"c8"}');
INSERT INTO "launch" VALUES(14,'3400ae676cfa76f0054d6d4505d3197a',NULL,'{"commit":"c9"}');
INSERT INTO "launch" VALUES(15,'d67763e2ae8aeb93a0da27c5b9b5bb2f',NULL,'{"commit":"c10"}');
INSERT INTO "launch" VALUES(16,'1fd83ca04ec7f8bbd177434fdbbd7f45',NULL,'{"commit":"c11"}');
INSERT INTO "launch" VALUES(17,'e1dc15bcf46c4302d5fe478ff39dbad9',NULL,'{"commit":"c0"}');
INSERT INTO "launch" VALUES(18,'9e716fecf60bf650855bdcdef3d78a6c','2026-03-01T14:05:09+00:00','{"host":"node","num_cpus":"8"}');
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
INSERT INTO "result" VALUES(1,1,1,1,'lean','graph',1,NULL,NULL,NULL,NULL,'ok',NULL,'{"batch":"8","streams":"4","kernels":"1","kernel.1":"scale(float*)","kernel.1.launches":"1","kernel.1.share":"100%","kernel.1.grid":"64","kernel.1.block":"32x8","kernel.1.registers":"32","kernel.1.shared_bytes":"0","kernel.1.local_bytes":"0","kernel.1.occupancy":"100%"}','["unchecked: there is no reference, check or other side to compare its output with"]',1,NULL,NULL,'["unchecked"]');
INSERT INTO "result" VALUES(2,2,1,1,'several','graph',1,NULL,NULL,NULL,NULL,'ok',NULL,'{"batch":"8","streams":"4","kernels":"3","kernel.1":"scale(float*)","kernel.1.launches":"2","kernel.1.share":"88%","kernel.1.grid":"64","kernel.1.block":"32x8","kernel.1.registers":"32","kernel.1.shared_bytes":"0","kernel.1.local_bytes":"0","kernel.1.occupancy":"100%","kernel.2":"memset","kernel.2.launches":"1","kernel.2.share":"12%"}','["unchecked: there is no reference, check or other side to compare its output with"]',1,NULL,NULL,'["unchecked"]');
INSERT INTO "result" VALUES(3,3,1,1,'fickle','graph',1,NULL,NULL,NULL,NULL,'ok',NULL,'{"algorithm":"gemm","batch":"8","streams":"4","kernels":"1","kernel.1":"gemm","kernel.1.launches":"1","kernel.1.share":"100%","kernel.1.grid":"64","kernel.1.block":"32x8","kernel.1.registers":"96","kernel.1.shared_bytes":"0","kernel.1.local_bytes":"128","kernel.1.occupancy":"33%"}','["unchecked: there is no reference, check or other side to compare its output with"]',1,NULL,NULL,'["unchecked"]');
INSERT INTO "result" VALUES(4,4,2,2,NULL,'trace',1,NULL,NULL,NULL,NULL,'ok',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "result" VALUES(5,4,3,2,NULL,'trace',1,NULL,NULL,NULL,NULL,'ok',NULL,'{"signature":"k(float*)","shape_mix":"4c3668a6e7f9639a","shapes":"grid 4x2, block 256, 128 shared bytes, 16 registers: 3 x 5.00 µs","grid":"4x2","block":"256","registers":"16","shared_bytes":"128"}',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "result" VALUES(6,4,4,2,NULL,'trace',1,64.0,NULL,NULL,NULL,'ok',NULL,'{"shapes":"64 bytes: 1 x 900 ns"}',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "result" VALUES(7,4,5,2,NULL,'trace',1,NULL,NULL,NULL,NULL,'ok',NULL,'{"grid":"4x2","block":"256","registers":"16","shared_bytes":"128"}',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "result" VALUES(8,4,6,2,NULL,'trace',1,64.0,NULL,NULL,NULL,'ok',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "result" VALUES(9,5,2,3,NULL,'trace',1,NULL,NULL,NULL,NULL,'ok',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "result" VALUES(10,5,3,3,NULL,'trace',1,NULL,NULL,NULL,NULL,'ok',NULL,'{"signature":"k(float*)","shape_mix":"4c3668a6e7f9639a","shapes":"grid 4x2, block 64, 128 shared bytes, 16 registers: 3 x 9.00 µs","grid":"4x2","block":"64","registers":"16","shared_bytes":"128"}',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "result" VALUES(11,5,4,3,NULL,'trace',1,64.0,NULL,NULL,NULL,'ok',NULL,'{"shapes":"64 bytes: 1 x 900 ns"}',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "result" VALUES(12,5,7,3,NULL,'trace',1,NULL,NULL,NULL,NULL,'ok',NULL,'{"grid":"4x2","block":"64","registers":"16","shared_bytes":"128"}',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "result" VALUES(13,5,6,3,NULL,'trace',1,64.0,NULL,NULL,NULL,'ok',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "result" VALUES(14,6,8,4,NULL,NULL,0,NULL,NULL,NULL,NULL,'ok',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "result" VALUES(15,6,9,4,NULL,NULL,0,NULL,NULL,NULL,NULL,'ok',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "result" VALUES(16,6,10,4,NULL,NULL,0,NULL,NULL,NULL,NULL,'ok',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "result" VALUES(17,6,11,4,NULL,NULL,0,NULL,NULL,NULL,NULL,'ok',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "result" VALUES(18,7,8,4,NULL,NULL,0,NULL,NULL,NULL,NULL,'ok',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "result" VALUES(19,7,9,4,NULL,NULL,0,NULL,NULL,NULL,NULL,'ok',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "result" VALUES(20,7,10,4,NULL,NULL,0,NULL,NULL,NULL,NULL,'ok',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "result" VALUES(21,7,11,4,NULL,NULL,0,NULL,NULL,NULL,NULL,'ok',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "result" VALUES(22,8,12,5,NULL,NULL,0,NULL,NULL,NULL,NULL,'ok',NULL,NULL,'["the values have no unit, so neither side is called faster: give --unit"]',NULL,NULL,NULL,'["no_unit"]');
INSERT INTO "result" VALUES(23,10,12,6,NULL,NULL,0,NULL,NULL,NULL,NULL,'ok',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "result" VALUES(24,11,12,7,NULL,NULL,0,NULL,NULL,NULL,NULL,'ok',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "result" VALUES(25,12,12,8,NULL,NULL,0,NULL,NULL,NULL,NULL,'ok',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "result" VALUES(26,13,12,9,NULL,NULL,0,NULL,NULL,NULL,NULL,'ok',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "result" VALUES(27,14,12,10,NULL,NULL,0,NULL,NULL,NULL,NULL,'ok',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "result" VALUES(28,15,12,11,NULL,NULL,0,NULL,NULL,NULL,NULL,'ok',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "result" VALUES(29,16,12,12,NULL,NULL,0,NULL,NULL,NULL,NULL,'ok',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "result" VALUES(30,17,12,13,NULL,NULL,0,NULL,NULL,NULL,NULL,'ok',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "result" VALUES(31,18,12,14,NULL,NULL,0,NULL,NULL,NULL,NULL,'ok',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "result" VALUES(32,19,12,15,NULL,NULL,0,NULL,NULL,NULL,NULL,'ok',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "result" VALUES(33,20,12,16,NULL,NULL,0,NULL,NULL,NULL,NULL,'ok',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "result" VALUES(34,9,12,17,NULL,NULL,0,NULL,NULL,NULL,NULL,'ok',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "result" VALUES(35,21,13,18,NULL,'real_time',0,NULL,NULL,NULL,NULL,'ok',NULL,'{"time_unit":"us"}',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "result" VALUES(36,21,14,18,NULL,'real_time',0,NULL,NULL,NULL,NULL,'ok',NULL,'{"time_unit":"us"}',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "result" VALUES(37,21,15,18,NULL,'real_time',0,NULL,NULL,NULL,NULL,'failed','out of memory',NULL,NULL,NULL,NULL,NULL,NULL);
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
INSERT INTO "run" VALUES(1,'1d50dcaaee44fe3b08b3e7c8407c8aed','fb167c111aa6f5c00d452bd77220fb73','lean','scale.so','2026-12-31T08:50:32Z',NULL,0,'bench-run scale.so --variants lean,several,fickle --rounds 4 --explain',1,0,1,NULL,'2bfca1c6ebbb45dbe3d7a4515980df29',1,'7cb8456ac7a1c15b9634076a88753014',NULL);
INSERT INTO "run" VALUES(2,'5d323c429e497202d718eaad4cd6b373','fb167c111aa6f5c00d452bd77220fb73','several','scale.so','2026-12-31T08:50:32Z',NULL,0,'bench-run scale.so --variants lean,several,fickle --rounds 4 --explain',1,0,1,NULL,'2bfca1c6ebbb45dbe3d7a4515980df29',1,'7cb8456ac7a1c15b9634076a88753014',NULL);
INSERT INTO "run" VALUES(3,'d4811a7bf415a552641eb26a4a2e8888','fb167c111aa6f5c00d452bd77220fb73','fickle','scale.so','2026-12-31T08:50:32Z',NULL,0,'bench-run scale.so --variants lean,several,fickle --rounds 4 --explain',1,0,1,NULL,'2bfca1c6ebbb45dbe3d7a4515980df29',1,'7cb8456ac7a1c15b9634076a88753014',NULL);
INSERT INTO "run" VALUES(4,'8bd5737fd95fbab1cdfb78453fe5afb9','86d3c1372f4bc50e9d3ee54ab72919f0','trace','./train start kernel _Z1kPf 3 5000 copy 64 900','2026-12-31T08:50:32Z',NULL,0,'bench-trace -- ./train start kernel _Z1kPf 3 5000 copy 64 900',0,0,1,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "run" VALUES(5,'6ea3e310a012007ff83b1b39d423478e','4857a8878516d2138124ca90a24445c7','trace','./train start block 64 kernel _Z1kPf 3 9000 copy 64 900','2026-12-31T08:50:32Z',NULL,0,'bench-trace -- ./train start block 64 kernel _Z1kPf 3 9000 copy 64 900',0,0,1,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "run" VALUES(6,'9727066e94305393cf7233baa9eb8075',NULL,'old','sweep.csv','2026-12-31T08:50:32Z',NULL,0,NULL,0,0,1,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "run" VALUES(7,'42b2a4231fa0747c882de3e6772f1cf0',NULL,'new','sweep.csv','2026-12-31T08:50:32Z',NULL,0,NULL,0,0,1,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "run" VALUES(8,'be1499c7a7445cf011c2411ea3bb3fe5',NULL,'bare','bare.csv','2026-12-31T08:50:32Z',NULL,0,NULL,0,0,1,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "run" VALUES(9,'1e1bb69414e8244359dd986959649586',NULL,'nightly','nightly.csv','2026-12-31T08:50:32Z','c0',0,NULL,0,0,1,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "run" VALUES(10,'0bea25a7767f339b62fd7c4f3c2e9329',NULL,'nightly','nightly.csv','2026-12-31T08:50:32Z','c1',0,NULL,0,0,1,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "run" VALUES(11,'5be051a25806e527d19b953bbcb010af',NULL,'nightly','nightly.csv','2026-12-31T08:50:32Z','c2',0,NULL,0,0,1,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "run" VALUES(12,'ae679ea5c6be6ad512283c9f5ea807bc',NULL,'nightly','nightly.csv','2026-12-31T08:50:32Z','c3',0,NULL,0,0,1,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "run" VALUES(13,'8bf2b83ffeb1c5ec687ff3bb03385133',NULL,'nightly','nightly.csv','2026-12-31T08:50:32Z','c4',0,NULL,0,0,1,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "run" VALUES(14,'ec51c7255c4c7b882cb1f7c1b9cd6c10',NULL,'nightly','nightly.csv','2026-12-31T08:50:32Z','c5',0,NULL,0,0,1,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "run" VALUES(15,'081635c5bbc30afdbf6e9fc1f4bc65c3',NULL,'nightly','nightly.csv','2026-12-31T08:50:32Z','c6',0,NULL,0,0,1,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "run" VALUES(16,'8f040058bbdb74f9d01b24f4e4f49579',NULL,'nightly','nightly.csv','2026-12-31T08:50:32Z','c7',0,NULL,0,0,1,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "run" VALUES(17,'b87c1be28002b752d641eafab3e02f7e',NULL,'nightly','nightly.csv','2026-12-31T08:50:32Z','c8',0,NULL,0,0,1,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "run" VALUES(18,'6b56de2cc8bac79ebafdbb78ec4fb1b7',NULL,'nightly','nightly.csv','2026-12-31T08:50:32Z','c9',0,NULL,0,0,1,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "run" VALUES(19,'578dbe24146af3a4c978ceeeb2899aaa',NULL,'nightly','nightly.csv','2026-12-31T08:50:32Z','c10',0,NULL,0,0,1,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "run" VALUES(20,'51ab2c007ead81c5d84b6acd34c139ea',NULL,'nightly','nightly.csv','2026-12-31T08:50:32Z','c11',0,NULL,0,0,1,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "run" VALUES(21,'7f90748ca5fd8787a14ea1ac0bec6a33',NULL,'gbench','gbench.json','2026-03-01T14:05:09Z',NULL,0,NULL,0,0,1,NULL,NULL,NULL,NULL,NULL);
CREATE TABLE run_launch (
    run    INTEGER NOT NULL REFERENCES run ON DELETE CASCADE,
    launch INTEGER NOT NULL REFERENCES launch,
    PRIMARY KEY (run, launch)
) WITHOUT ROWID;
INSERT INTO "run_launch" VALUES(1,1);
INSERT INTO "run_launch" VALUES(2,1);
INSERT INTO "run_launch" VALUES(3,1);
INSERT INTO "run_launch" VALUES(4,2);
INSERT INTO "run_launch" VALUES(5,3);
INSERT INTO "run_launch" VALUES(6,4);
INSERT INTO "run_launch" VALUES(7,4);
INSERT INTO "run_launch" VALUES(8,5);
INSERT INTO "run_launch" VALUES(10,6);
INSERT INTO "run_launch" VALUES(11,7);
INSERT INTO "run_launch" VALUES(12,8);
INSERT INTO "run_launch" VALUES(13,9);
INSERT INTO "run_launch" VALUES(14,10);
INSERT INTO "run_launch" VALUES(15,11);
INSERT INTO "run_launch" VALUES(16,12);
INSERT INTO "run_launch" VALUES(17,13);
INSERT INTO "run_launch" VALUES(18,14);
INSERT INTO "run_launch" VALUES(19,15);
INSERT INTO "run_launch" VALUES(20,16);
INSERT INTO "run_launch" VALUES(9,17);
INSERT INTO "run_launch" VALUES(21,18);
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
INSERT INTO "series" VALUES(1,1,'time','s','lower',4,1.0e-05,1.0e-05,NULL,'[1e-05,1e-05,1e-05,1e-05]','[0,1,2,3]');
INSERT INTO "series" VALUES(2,1,'enqueue','s','lower',4,1.9999905e-08,1.97187000000000030551e-08,NULL,'[2.012507e-08,2.000002e-08,1.999979e-08,1.874992e-08]','[0,1,2,3]');
INSERT INTO "series" VALUES(3,1,'probed','count',NULL,4,0.0,0.0,NULL,'[0,0,0,0]','[0,1,2,3]');
INSERT INTO "series" VALUES(4,1,'gpu.time','s','lower',1,1.0e-05,1.0e-05,NULL,'[1e-05]',NULL);
INSERT INTO "series" VALUES(5,1,'gpu.compute_throughput','%',NULL,1,100.0,100.0,NULL,'[100]',NULL);
INSERT INTO "series" VALUES(6,1,'gpu.instructions','count','lower',1,10000.0,10000.0,NULL,'[10000]',NULL);
INSERT INTO "series" VALUES(7,1,'gpu.waves','',NULL,1,0.5,0.5,NULL,'[0.5]',NULL);
INSERT INTO "series" VALUES(8,2,'time','s','lower',4,1.7e-05,1.7e-05,NULL,'[1.7e-05,1.7e-05,1.7e-05,1.7e-05]','[0,1,2,3]');
INSERT INTO "series" VALUES(9,2,'enqueue','s','lower',4,2.381239e-08,2.38124475000000037608e-08,NULL,'[2.512502e-08,2.387492e-08,2.249999e-08,2.374986e-08]','[0,1,2,3]');
INSERT INTO "series" VALUES(10,2,'gpu.time','s','lower',1,1.7e-05,1.7e-05,NULL,'[1.7e-05]',NULL);
INSERT INTO "series" VALUES(11,2,'gpu.compute_throughput','%',NULL,1,100.0,100.0,NULL,'[100]',NULL);
INSERT INTO "series" VALUES(12,2,'gpu.instructions','count','lower',1,17000.0,17000.0,NULL,'[17000]',NULL);
INSERT INTO "series" VALUES(13,2,'gpu.waves','',NULL,1,0.5,0.5,NULL,'[0.5]',NULL);
INSERT INTO "series" VALUES(14,3,'time','s','lower',4,3.0e-05,3.0e-05,NULL,'[3e-05,3e-05,3e-05,3e-05]','[0,1,2,3]');
INSERT INTO "series" VALUES(15,3,'enqueue','s','lower',4,9.4500024999999990595e-08,9.4500024999999990595e-08,NULL,'[9.387509e-08,9.637506e-08,9.512496e-08,9.262499e-08]','[0,1,2,3]');
INSERT INTO "series" VALUES(16,3,'gpu.time','s','lower',1,3.0e-05,3.0e-05,NULL,'[3e-05]',NULL);
INSERT INTO "series" VALUES(17,3,'gpu.compute_throughput','%',NULL,1,100.0,100.0,NULL,'[100]',NULL);
INSERT INTO "series" VALUES(18,3,'gpu.instructions','count','lower',1,30000.0,30000.0,NULL,'[30000]',NULL);
INSERT INTO "series" VALUES(19,3,'gpu.waves','',NULL,1,0.5,0.5,NULL,'[0.5]',NULL);
INSERT INTO "series" VALUES(20,4,'time','s','lower',1,1.59e-05,1.59e-05,NULL,'[1.59e-05]',NULL);
INSERT INTO "series" VALUES(21,4,'total_time','s','lower',1,1.59e-05,1.59e-05,NULL,'[1.59e-05]',NULL);
INSERT INTO "series" VALUES(22,4,'calls','count',NULL,1,4.0,4.0,NULL,'[4]',NULL);
INSERT INTO "series" VALUES(23,4,'elapsed','s','lower',1,1.59e-05,1.59e-05,NULL,'[1.59e-05]',NULL);
INSERT INTO "series" VALUES(24,4,'busy','s','lower',1,1.59e-05,1.59e-05,NULL,'[1.59e-05]',NULL);
INSERT INTO "series" VALUES(25,4,'steady_elapsed','s','lower',1,1.59e-05,1.59e-05,NULL,'[1.59e-05]',NULL);
INSERT INTO "series" VALUES(26,5,'time','s','lower',3,NULL,5.0e-06,0.0,NULL,NULL);
INSERT INTO "series" VALUES(27,5,'total_time','s','lower',1,1.5e-05,1.5e-05,NULL,'[1.5e-05]',NULL);
INSERT INTO "series" VALUES(28,5,'calls','count',NULL,1,3.0,3.0,NULL,'[3]',NULL);
INSERT INTO "series" VALUES(29,5,'duration','s','lower',3,5.0e-06,5.0e-06,NULL,'[5e-06,5e-06,5e-06]',NULL);
INSERT INTO "series" VALUES(30,6,'time','s','lower',1,NULL,9.0e-07,NULL,NULL,NULL);
INSERT INTO "series" VALUES(31,6,'total_time','s','lower',1,9.0e-07,9.0e-07,NULL,'[9e-07]',NULL);
INSERT INTO "series" VALUES(32,6,'calls','count',NULL,1,1.0,1.0,NULL,'[1]',NULL);
INSERT INTO "series" VALUES(33,6,'duration','s','lower',1,9.0e-07,9.0e-07,NULL,'[9e-07]',NULL);
INSERT INTO "series" VALUES(34,7,'shape_time','s','lower',3,NULL,5.0e-06,0.0,NULL,NULL);
INSERT INTO "series" VALUES(35,7,'shape_total_time','s','lower',1,1.5e-05,1.5e-05,NULL,'[1.5e-05]',NULL);
INSERT INTO "series" VALUES(36,7,'shape_calls','count',NULL,1,3.0,3.0,NULL,'[3]',NULL);
INSERT INTO "series" VALUES(37,8,'shape_time','s','lower',1,NULL,9.0e-07,NULL,NULL,NULL);
INSERT INTO "series" VALUES(38,8,'shape_total_time','s','lower',1,9.0e-07,9.0e-07,NULL,'[9e-07]',NULL);
INSERT INTO "series" VALUES(39,8,'shape_calls','count',NULL,1,1.0,1.0,NULL,'[1]',NULL);
INSERT INTO "series" VALUES(40,9,'time','s','lower',1,2.79e-05,2.79e-05,NULL,'[2.79e-05]',NULL);
INSERT INTO "series" VALUES(41,9,'total_time','s','lower',1,2.79e-05,2.79e-05,NULL,'[2.79e-05]',NULL);
INSERT INTO "series" VALUES(42,9,'calls','count',NULL,1,4.0,4.0,NULL,'[4]',NULL);
INSERT INTO "series" VALUES(43,9,'elapsed','s','lower',1,2.79e-05,2.79e-05,NULL,'[2.79e-05]',NULL);
INSERT INTO "series" VALUES(44,9,'busy','s','lower',1,2.79e-05,2.79e-05,NULL,'[2.79e-05]',NULL);
INSERT INTO "series" VALUES(45,9,'steady_elapsed','s','lower',1,2.79e-05,2.79e-05,NULL,'[2.79e-05]',NULL);
INSERT INTO "series" VALUES(46,10,'time','s','lower',3,NULL,9.0e-06,0.0,NULL,NULL);
INSERT INTO "series" VALUES(47,10,'total_time','s','lower',1,2.7e-05,2.7e-05,NULL,'[2.7e-05]',NULL);
INSERT INTO "series" VALUES(48,10,'calls','count',NULL,1,3.0,3.0,NULL,'[3]',NULL);
INSERT INTO "series" VALUES(49,10,'duration','s','lower',3,9.0e-06,9.0e-06,NULL,'[9e-06,9e-06,9e-06]',NULL);
INSERT INTO "series" VALUES(50,11,'time','s','lower',1,NULL,9.0e-07,NULL,NULL,NULL);
INSERT INTO "series" VALUES(51,11,'total_time','s','lower',1,9.0e-07,9.0e-07,NULL,'[9e-07]',NULL);
INSERT INTO "series" VALUES(52,11,'calls','count',NULL,1,1.0,1.0,NULL,'[1]',NULL);
INSERT INTO "series" VALUES(53,11,'duration','s','lower',1,9.0e-07,9.0e-07,NULL,'[9e-07]',NULL);
INSERT INTO "series" VALUES(54,12,'shape_time','s','lower',3,NULL,9.0e-06,0.0,NULL,NULL);
INSERT INTO "series" VALUES(55,12,'shape_total_time','s','lower',1,2.7e-05,2.7e-05,NULL,'[2.7e-05]',NULL);
INSERT INTO "series" VALUES(56,12,'shape_calls','count',NULL,1,3.0,3.0,NULL,'[3]',NULL);
INSERT INTO "series" VALUES(57,13,'shape_time','s','lower',1,NULL,9.0e-07,NULL,NULL,NULL);
INSERT INTO "series" VALUES(58,13,'shape_total_time','s','lower',1,9.0e-07,9.0e-07,NULL,'[9e-07]',NULL);
INSERT INTO "series" VALUES(59,13,'shape_calls','count',NULL,1,1.0,1.0,NULL,'[1]',NULL);
INSERT INTO "series" VALUES(60,14,'time','s','lower',1,4.0e-06,4.0e-06,NULL,'[4e-06]',NULL);
INSERT INTO "series" VALUES(61,15,'time','s','lower',1,4.0e-06,4.0e-06,NULL,'[4e-06]',NULL);
INSERT INTO "series" VALUES(62,16,'time','s','lower',1,4.0e-06,4.0e-06,NULL,'[4e-06]',NULL);
INSERT INTO "series" VALUES(63,17,'time','s','lower',1,4.0e-06,4.0e-06,NULL,'[4e-06]',NULL);
INSERT INTO "series" VALUES(64,18,'time','s','lower',1,2.0e-06,2.0e-06,NULL,'[2e-06]',NULL);
INSERT INTO "series" VALUES(65,19,'time','s','lower',1,2.0e-06,2.0e-06,NULL,'[2e-06]',NULL);
INSERT INTO "series" VALUES(66,20,'time','s','lower',1,8.0e-06,8.0e-06,NULL,'[8e-06]',NULL);
INSERT INTO "series" VALUES(67,21,'time','s','lower',1,8.0e-06,8.0e-06,NULL,'[8e-06]',NULL);
INSERT INTO "series" VALUES(68,22,'time','',NULL,1,3.0,3.0,NULL,'[3]',NULL);
INSERT INTO "series" VALUES(69,23,'time','s','lower',1,2.00099999999999974067e-03,2.00099999999999974067e-03,NULL,'[0.0020009999999999997]',NULL);
INSERT INTO "series" VALUES(70,24,'time','s','lower',1,0.002,0.002,NULL,'[0.002]',NULL);
INSERT INTO "series" VALUES(71,25,'time','s','lower',1,2.00099999999999974067e-03,2.00099999999999974067e-03,NULL,'[0.0020009999999999997]',NULL);
INSERT INTO "series" VALUES(72,26,'time','s','lower',1,0.002,0.002,NULL,'[0.002]',NULL);
INSERT INTO "series" VALUES(73,27,'time','s','lower',1,2.00099999999999974067e-03,2.00099999999999974067e-03,NULL,'[0.0020009999999999997]',NULL);
INSERT INTO "series" VALUES(74,28,'time','s','lower',1,0.003,0.003,NULL,'[0.003]',NULL);
INSERT INTO "series" VALUES(75,29,'time','s','lower',1,3.00099999999999976149e-03,3.00099999999999976149e-03,NULL,'[0.0030009999999999998]',NULL);
INSERT INTO "series" VALUES(76,30,'time','s','lower',1,0.003,0.003,NULL,'[0.003]',NULL);
INSERT INTO "series" VALUES(77,31,'time','s','lower',1,3.00099999999999976149e-03,3.00099999999999976149e-03,NULL,'[0.0030009999999999998]',NULL);
INSERT INTO "series" VALUES(78,32,'time','s','lower',1,0.003,0.003,NULL,'[0.003]',NULL);
INSERT INTO "series" VALUES(79,33,'time','s','lower',1,3.00099999999999976149e-03,3.00099999999999976149e-03,NULL,'[0.0030009999999999998]',NULL);
INSERT INTO "series" VALUES(80,34,'time','s','lower',1,0.002,0.002,NULL,'[0.002]',NULL);
INSERT INTO "series" VALUES(81,35,'time','s','lower',3,2.0e-06,2.03333333333333348834e-06,NULL,'[1.8999999999999998e-06,2e-06,2.2e-06]',NULL);
INSERT INTO "series" VALUES(82,35,'cpu_time','s','lower',3,1.0e-06,1.01666666666666674417e-06,NULL,'[9.499999999999999e-07,1e-06,1.1e-06]',NULL);
INSERT INTO "series" VALUES(83,35,'bytes_per_second','B/s','higher',3,512000000.0,5.05467304333333313469e+08,NULL,'[538947368,512000000,465454545]',NULL);
INSERT INTO "series" VALUES(84,35,'misses','',NULL,3,3.0,3.0,NULL,'[3,3,3]',NULL);
INSERT INTO "series" VALUES(85,36,'time','s','lower',3,8.0e-06,7.91666666666666484376e-06,NULL,'[7.499999999999999e-06,8e-06,8.249999999999999e-06]',NULL);
INSERT INTO "series" VALUES(86,36,'cpu_time','s','lower',3,4.0e-06,3.95833333333333242188e-06,NULL,'[3.7499999999999997e-06,4e-06,4.1249999999999995e-06]',NULL);
INSERT INTO "series" VALUES(87,36,'bytes_per_second','B/s','higher',3,512000000.0,5.18206060333333313463e+08,NULL,'[546133333,512000000,496484848]',NULL);
INSERT INTO "series" VALUES(88,36,'misses','',NULL,3,3.0,3.0,NULL,'[3,3,3]',NULL);
CREATE TABLE shard (
    run      INTEGER NOT NULL REFERENCES run ON DELETE CASCADE,
    number   INTEGER NOT NULL,          -- from 1
    attempt  TEXT NOT NULL,             -- tells a copy of this shard from another measuring of it
    command  TEXT,                      -- that began it; NULL if it was merged from elsewhere
    complete INTEGER NOT NULL,
    PRIMARY KEY (run, number)
) WITHOUT ROWID;
INSERT INTO "shard" VALUES(1,1,'ee7c9c7f85a44949e3f09f75e4e7436b','bench-run scale.so --variants lean,several,fickle --rounds 4 --explain',1);
INSERT INTO "shard" VALUES(2,1,'ee7c9c7f85a44949e3f09f75e4e7436b','bench-run scale.so --variants lean,several,fickle --rounds 4 --explain',1);
INSERT INTO "shard" VALUES(3,1,'ee7c9c7f85a44949e3f09f75e4e7436b','bench-run scale.so --variants lean,several,fickle --rounds 4 --explain',1);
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
INSERT INTO "sqlite_sequence" VALUES('run',21);
INSERT INTO "sqlite_sequence" VALUES('acceptance',1);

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
INSERT INTO "bench_case" VALUES(1,'scale','scale','{}','');
INSERT INTO "bench_case" VALUES(2,'total','total','{}','');
INSERT INTO "bench_case" VALUES(3,'k','k','{}','k');
INSERT INTO "bench_case" VALUES(4,'copy to device','copy to device','{}','copy to device');
INSERT INTO "bench_case" VALUES(5,'k/n=1','k','{"n":1}','k/n=1');
INSERT INTO "bench_case" VALUES(6,'k/n=2','k','{"n":2}','k/n=2');
INSERT INTO "bench_case" VALUES(7,'k/n=4','k','{"n":4}','k/n=4');
INSERT INTO "bench_case" VALUES(8,'k/n=8','k','{"n":8}','k/n=8');
INSERT INTO "bench_case" VALUES(9,'k','k','{}','');
INSERT INTO "bench_case" VALUES(10,'copy/1024','copy','{"arg1":1024}','');
INSERT INTO "bench_case" VALUES(11,'copy/4096','copy','{"arg1":4096}','');
INSERT INTO "bench_case" VALUES(12,'broken','broken','{}','');
CREATE TABLE launch (
    id          INTEGER PRIMARY KEY,
    uid         TEXT NOT NULL UNIQUE,
    started     TEXT,
    environment TEXT NOT NULL           -- a JSON object of strings
);
INSERT INTO "launch" VALUES(1,'fcb06c5e8678d887c07cebdef744d2a0','2026-12-26T11:07:50Z','{"device":"cuda","cpu":"Model CPU","host":"node","system":"Linux","cache":"hot"}');
INSERT INTO "launch" VALUES(2,'24e7df41f849f0702b3666063833e06d','2026-12-26T11:07:50Z','{"gpu":"Fake","cupti_version":"13.99.99","device":"cuda","host":"node"}');
INSERT INTO "launch" VALUES(3,'df57fb291552d109e503efeec6f3a2a0','2026-12-26T11:07:50Z','{"gpu":"Fake","cupti_version":"13.99.99","device":"cuda","host":"node"}');
INSERT INTO "launch" VALUES(4,'0a5033eb2db5bffe2b87ceccb4cd24b9',NULL,'{}');
INSERT INTO "launch" VALUES(5,'0a1a3d938e526817f011abe32bfbd357',NULL,'{}');
INSERT INTO "launch" VALUES(6,'b8c8a0bfd3d2bf68d90e5327ba13853f',NULL,'{"commit":"c0"}');
INSERT INTO "launch" VALUES(7,'c60461785139c208a548ad30065583f3',NULL,'{"commit":"c1"}');
INSERT INTO "launch" VALUES(8,'3d21808ecadc991c04b07e816230a9a6',NULL,'{"commit":"c2"}');
INSERT INTO "launch" VALUES(9,'10b816589b07c3957f7513372fb13f45',NULL,'{"commit":"c3"}');
INSERT INTO "launch" VALUES(10,'7d73647f824d8da721f71b5b28c83844',NULL,'{"commit":"c4"}');
INSERT INTO "launch" VALUES(11,'193206b45c9c450a2f635a8645a97685',NULL,'{"commit":"c5"}');
INSERT INTO "launch" VALUES(12,'2f2c3feca47604c4a3bad99e3a5a918a',NULL,'{"commit":"c6"}');
INSERT INTO "launch" VALUES(13,'8c3b634caf7dfdd0034b7973459f13fa',NULL,'{"commit":"c7"}');
INSERT INTO "launch" VALUES(14,'c7cea28a24cc67bff10e7ccd9fccc5d5',NULL,'{"commit":"c8"}');
INSERT INTO "launch" VALUES(15,'bf86f85467e1916970921f30a74e6e76',NULL,'{"commit":"c9"}');
INSERT INTO "launch" VALUES(16,'4c431ef3c65c883e5894138c785d4b02',NULL,'{"commit":"c10"}');
INSERT INTO "launch" VALUES(17,'76b82d1f59024a52122e071043645131',NULL,'{"commit":"c11"}');
INSERT INTO "launch" VALUES(18,'42343d7f53611472698511b22c9f20d8','2026-03-01T14:05:09+00:00','{"host":"node","num_cpus":"8"}');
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
INSERT INTO "result" VALUES(1,1,1,1,'lean','event',1,NULL,NULL,NULL,NULL,'ok',NULL,'{"batch":"8","kernels":"0"}','["unchecked: there is no reference, check or other side''s output to hold it against"]',1);
INSERT INTO "result" VALUES(2,2,1,1,'several','event',1,NULL,NULL,NULL,NULL,'ok',NULL,'{"batch":"8","kernels":"0"}','["unchecked: there is no reference, check or other side''s output to hold it against"]',1);
INSERT INTO "result" VALUES(3,3,1,1,'fickle','event',1,NULL,NULL,NULL,NULL,'ok',NULL,'{"algorithm":"gemm","batch":"8","kernels":"0"}','["unchecked: there is no reference, check or other side''s output to hold it against"]',1);
INSERT INTO "result" VALUES(4,4,2,2,NULL,'trace',1,NULL,NULL,NULL,NULL,'ok',NULL,NULL,NULL,NULL);
INSERT INTO "result" VALUES(5,4,3,2,NULL,'trace',1,NULL,NULL,NULL,NULL,'ok',NULL,'{"signature":"k(float*)","grid":"4x2","block":"256","shared_bytes":"128","registers":"16","shape_mix":"4c3668a6e7f9639a","shapes":"grid 4x2, block 256, 128 shared bytes, 16 registers: 3 x 5.00 µs"}',NULL,NULL);
INSERT INTO "result" VALUES(6,4,4,2,NULL,'trace',1,64.0,NULL,NULL,NULL,'ok',NULL,'{"shapes":"64 bytes: 1 x 900 ns"}',NULL,NULL);
INSERT INTO "result" VALUES(7,5,2,3,NULL,'trace',1,NULL,NULL,NULL,NULL,'ok',NULL,NULL,NULL,NULL);
INSERT INTO "result" VALUES(8,5,3,3,NULL,'trace',1,NULL,NULL,NULL,NULL,'ok',NULL,'{"signature":"k(float*)","grid":"4x2","block":"64","shared_bytes":"128","registers":"16","shape_mix":"4c3668a6e7f9639a","shapes":"grid 4x2, block 64, 128 shared bytes, 16 registers: 3 x 9.00 µs"}',NULL,NULL);
INSERT INTO "result" VALUES(9,5,4,3,NULL,'trace',1,64.0,NULL,NULL,NULL,'ok',NULL,'{"shapes":"64 bytes: 1 x 900 ns"}',NULL,NULL);
INSERT INTO "result" VALUES(10,6,5,4,NULL,NULL,0,NULL,NULL,NULL,NULL,'ok',NULL,NULL,NULL,NULL);
INSERT INTO "result" VALUES(11,6,6,4,NULL,NULL,0,NULL,NULL,NULL,NULL,'ok',NULL,NULL,NULL,NULL);
INSERT INTO "result" VALUES(12,6,7,4,NULL,NULL,0,NULL,NULL,NULL,NULL,'ok',NULL,NULL,NULL,NULL);
INSERT INTO "result" VALUES(13,6,8,4,NULL,NULL,0,NULL,NULL,NULL,NULL,'ok',NULL,NULL,NULL,NULL);
INSERT INTO "result" VALUES(14,7,5,4,NULL,NULL,0,NULL,NULL,NULL,NULL,'ok',NULL,NULL,NULL,NULL);
INSERT INTO "result" VALUES(15,7,6,4,NULL,NULL,0,NULL,NULL,NULL,NULL,'ok',NULL,NULL,NULL,NULL);
INSERT INTO "result" VALUES(16,7,7,4,NULL,NULL,0,NULL,NULL,NULL,NULL,'ok',NULL,NULL,NULL,NULL);
INSERT INTO "result" VALUES(17,7,8,4,NULL,NULL,0,NULL,NULL,NULL,NULL,'ok',NULL,NULL,NULL,NULL);
INSERT INTO "result" VALUES(18,8,9,5,NULL,NULL,0,NULL,NULL,NULL,NULL,'ok',NULL,NULL,'["the values have no unit, so neither side is called faster: give --unit"]',NULL);
INSERT INTO "result" VALUES(19,9,9,6,NULL,NULL,0,NULL,NULL,NULL,NULL,'ok',NULL,NULL,NULL,NULL);
INSERT INTO "result" VALUES(20,10,9,7,NULL,NULL,0,NULL,NULL,NULL,NULL,'ok',NULL,NULL,NULL,NULL);
INSERT INTO "result" VALUES(21,11,9,8,NULL,NULL,0,NULL,NULL,NULL,NULL,'ok',NULL,NULL,NULL,NULL);
INSERT INTO "result" VALUES(22,12,9,9,NULL,NULL,0,NULL,NULL,NULL,NULL,'ok',NULL,NULL,NULL,NULL);
INSERT INTO "result" VALUES(23,13,9,10,NULL,NULL,0,NULL,NULL,NULL,NULL,'ok',NULL,NULL,NULL,NULL);
INSERT INTO "result" VALUES(24,14,9,11,NULL,NULL,0,NULL,NULL,NULL,NULL,'ok',NULL,NULL,NULL,NULL);
INSERT INTO "result" VALUES(25,15,9,12,NULL,NULL,0,NULL,NULL,NULL,NULL,'ok',NULL,NULL,NULL,NULL);
INSERT INTO "result" VALUES(26,16,9,13,NULL,NULL,0,NULL,NULL,NULL,NULL,'ok',NULL,NULL,NULL,NULL);
INSERT INTO "result" VALUES(27,17,9,14,NULL,NULL,0,NULL,NULL,NULL,NULL,'ok',NULL,NULL,NULL,NULL);
INSERT INTO "result" VALUES(28,18,9,15,NULL,NULL,0,NULL,NULL,NULL,NULL,'ok',NULL,NULL,NULL,NULL);
INSERT INTO "result" VALUES(29,19,9,16,NULL,NULL,0,NULL,NULL,NULL,NULL,'ok',NULL,NULL,NULL,NULL);
INSERT INTO "result" VALUES(30,20,9,17,NULL,NULL,0,NULL,NULL,NULL,NULL,'ok',NULL,NULL,NULL,NULL);
INSERT INTO "result" VALUES(31,21,10,18,NULL,'real_time',0,NULL,NULL,NULL,NULL,'ok',NULL,'{"time_unit":"us"}',NULL,NULL);
INSERT INTO "result" VALUES(32,21,11,18,NULL,'real_time',0,NULL,NULL,NULL,NULL,'ok',NULL,'{"time_unit":"us"}',NULL,NULL);
INSERT INTO "result" VALUES(33,21,12,18,NULL,'real_time',0,NULL,NULL,NULL,NULL,'failed','out of memory',NULL,NULL,NULL);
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
INSERT INTO "run" VALUES(1,'eda01ebcdf6855165cb26a51d300e80d','9ce99c1f576bb8738e5afa03e14ecdb6','lean','scale.so','2026-12-26T11:07:50Z',NULL,0,'bench-run scale.so --variants lean,several,fickle --rounds 4 --explain',1,0,1,NULL,'e0d02d5ea27a412d512c2e8502ab58fd',1);
INSERT INTO "run" VALUES(2,'eb4d871954e33da7dc91534b1651d01c','9ce99c1f576bb8738e5afa03e14ecdb6','several','scale.so','2026-12-26T11:07:50Z',NULL,0,'bench-run scale.so --variants lean,several,fickle --rounds 4 --explain',1,0,1,NULL,'e0d02d5ea27a412d512c2e8502ab58fd',1);
INSERT INTO "run" VALUES(3,'9805de03ddde4c700e5b36fa6a7fafe8','9ce99c1f576bb8738e5afa03e14ecdb6','fickle','scale.so','2026-12-26T11:07:50Z',NULL,0,'bench-run scale.so --variants lean,several,fickle --rounds 4 --explain',1,0,1,NULL,'e0d02d5ea27a412d512c2e8502ab58fd',1);
INSERT INTO "run" VALUES(4,'87deaee8641bfc537262e4a5606dabc2','f11bb82cf6b392b2964b4ded48840b2a','trace','./train start kernel _Z1kPf 3 5000 copy 64 900','2026-12-26T11:07:50Z',NULL,0,'bench-trace -- ./train start kernel _Z1kPf 3 5000 copy 64 900',0,0,1,NULL,NULL,NULL);
INSERT INTO "run" VALUES(5,'e5be5753831395fe0e6343989cddc3dd','89904e2f9cd90e79fe8ca0d24a30a126','trace','./train start block 64 kernel _Z1kPf 3 9000 copy 64 900','2026-12-26T11:07:50Z',NULL,0,'bench-trace -- ./train start block 64 kernel _Z1kPf 3 9000 copy 64 900',0,0,1,NULL,NULL,NULL);
INSERT INTO "run" VALUES(6,'824dc54c31439d240a40d7606528b364',NULL,'old','sweep.csv','2026-12-26T11:07:50Z',NULL,0,NULL,0,0,1,NULL,NULL,NULL);
INSERT INTO "run" VALUES(7,'08a382c3ba60caf99da3fd6aa7db5bb2',NULL,'new','sweep.csv','2026-12-26T11:07:50Z',NULL,0,NULL,0,0,1,NULL,NULL,NULL);
INSERT INTO "run" VALUES(8,'46f2b7a8b10ddd4adbe90fba160bf085',NULL,'bare','bare.csv','2026-12-26T11:07:50Z',NULL,0,NULL,0,0,1,NULL,NULL,NULL);
INSERT INTO "run" VALUES(9,'a39ed7758e0adc7f94e7b2128ccc1a2e',NULL,'nightly','nightly.csv','2026-12-26T11:07:50Z','c0',0,NULL,0,0,1,NULL,NULL,NULL);
INSERT INTO "run" VALUES(10,'73011cd9e8b269c81a8e7e855eae5b53',NULL,'nightly','nightly.csv','2026-12-26T11:07:50Z','c1',0,NULL,0,0,1,NULL,NULL,NULL);
INSERT INTO "run" VALUES(11,'96e9775274e598d5feffe6a679ae5151',NULL,'nightly','nightly.csv','2026-12-26T11:07:50Z','c2',0,NULL,0,0,1,NULL,NULL,NULL);
INSERT INTO "run" VALUES(12,'616486caac1addad5e5e2b5986b8dc44',NULL,'nightly','nightly.csv','2026-12-26T11:07:50Z','c3',0,NULL,0,0,1,NULL,NULL,NULL);
INSERT INTO "run" VALUES(13,'5da27cfb90e2ba38c18ccf27913bffff',NULL,'nightly','nightly.csv','2026-12-26T11:07:50Z','c4',0,NULL,0,0,1,NULL,NULL,NULL);
INSERT INTO "run" VALUES(14,'d22c5bab615fb99da1436657b6af5150',NULL,'nightly','nightly.csv','2026-12-26T11:07:50Z','c5',0,NULL,0,0,1,NULL,NULL,NULL);
INSERT INTO "run" VALUES(15,'dea16f14a64d92764c77cad47f962257',NULL,'nightly','nightly.csv','2026-12-26T11:07:50Z','c6',0,NULL,0,0,1,NULL,NULL,NULL);
INSERT INTO "run" VALUES(16,'48fb84d414081044f3cdb65450530b3e',NULL,'nightly','nightly.csv','2026-12-26T11:07:50Z','c7',0,NULL,0,0,1,NULL,NULL,NULL);
INSERT INTO "run" VALUES(17,'d87613079e075750c2e524eb10ec3a39',NULL,'nightly','nightly.csv','2026-12-26T11:07:50Z','c8',0,NULL,0,0,1,NULL,NULL,NULL);
INSERT INTO "run" VALUES(18,'44bc39e3dc9078f9898c1db46f9dcb55',NULL,'nightly','nightly.csv','2026-12-26T11:07:50Z','c9',0,NULL,0,0,1,NULL,NULL,NULL);
INSERT INTO "run" VALUES(19,'612e6978b87d115d8cf711008fc1eb00',NULL,'nightly','nightly.csv','2026-12-26T11:07:50Z','c10',0,NULL,0,0,1,NULL,NULL,NULL);
INSERT INTO "run" VALUES(20,'045f13ab4b065c1e2ffa6bb44b17e3fc',NULL,'nightly','nightly.csv','2026-12-26T11:07:50Z','c11',0,NULL,0,0,1,NULL,NULL,NULL);
INSERT INTO "run" VALUES(21,'92a0b5ebda2ca597a4af2bd537f99d9b',NULL,'gbench','gbench.json','2026-03-01T14:05:09Z',NULL,0,NULL,0,0,1,NULL,NULL,NULL);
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
INSERT INTO "run_launch" VALUES(9,6);
INSERT INTO "run_launch" VALUES(10,7);
INSERT INTO "run_launch" VALUES(11,8);
INSERT INTO "run_launch" VALUES(12,9);
INSERT INTO "run_launch" VALUES(13,10);
INSERT INTO "run_launch" VALUES(14,11);
INSERT INTO "run_launch" VALUES(15,12);
INSERT INTO "run_launch" VALUES(16,13);
INSERT INTO "run_launch" VALUES(17,14);
INSERT INTO "run_launch" VALUES(18,15);
INSERT INTO "run_launch" VALUES(19,16);
INSERT INTO "run_launch" VALUES(20,17);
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
INSERT INTO "series" VALUES(1,1,'time','s','lower',4,NULL,NULL,NULL,'[0,0,0,0]','[0,1,2,3]');
INSERT INTO "series" VALUES(2,1,'enqueue','s','lower',4,1.5374995e-08,NULL,NULL,'[1.6125e-08,1.462499e-08,1.425001e-08,2.05e-08]','[0,1,2,3]');
INSERT INTO "series" VALUES(3,1,'probed','count',NULL,4,0.0,NULL,NULL,'[0,0,0,0]','[0,1,2,3]');
INSERT INTO "series" VALUES(4,2,'time','s','lower',4,NULL,NULL,NULL,'[0,0,0,0]','[0,1,2,3]');
INSERT INTO "series" VALUES(5,2,'enqueue','s','lower',4,1.175e-08,NULL,NULL,'[1.175e-08,1.1625e-08,1.199999e-08,1.175e-08]','[0,1,2,3]');
INSERT INTO "series" VALUES(6,3,'time','s','lower',4,NULL,NULL,NULL,'[0,0,0,0]','[0,1,2,3]');
INSERT INTO "series" VALUES(7,3,'enqueue','s','lower',4,4.8437495e-08,NULL,NULL,'[4.887499e-08,6e-08,4.787501e-08,4.8e-08]','[0,1,2,3]');
INSERT INTO "series" VALUES(8,4,'time','s','lower',1,1.59e-05,NULL,NULL,'[1.59e-05]',NULL);
INSERT INTO "series" VALUES(9,4,'total_time','s','lower',1,1.59e-05,NULL,NULL,'[1.59e-05]',NULL);
INSERT INTO "series" VALUES(10,4,'calls','count',NULL,1,4.0,NULL,NULL,'[4]',NULL);
INSERT INTO "series" VALUES(11,5,'time','s','lower',3,NULL,5.0e-06,0.0,NULL,NULL);
INSERT INTO "series" VALUES(12,5,'total_time','s','lower',1,1.5e-05,NULL,NULL,'[1.5e-05]',NULL);
INSERT INTO "series" VALUES(13,5,'calls','count',NULL,1,3.0,NULL,NULL,'[3]',NULL);
INSERT INTO "series" VALUES(14,5,'duration','s','lower',3,5.0e-06,NULL,NULL,'[5e-06,5e-06,5e-06]',NULL);
INSERT INTO "series" VALUES(15,6,'time','s','lower',1,NULL,9.0e-07,NULL,NULL,NULL);
INSERT INTO "series" VALUES(16,6,'total_time','s','lower',1,9.0e-07,NULL,NULL,'[9e-07]',NULL);
INSERT INTO "series" VALUES(17,6,'calls','count',NULL,1,1.0,NULL,NULL,'[1]',NULL);
INSERT INTO "series" VALUES(18,6,'duration','s','lower',1,9.0e-07,NULL,NULL,'[9e-07]',NULL);
INSERT INTO "series" VALUES(19,7,'time','s','lower',1,2.79e-05,NULL,NULL,'[2.79e-05]',NULL);
INSERT INTO "series" VALUES(20,7,'total_time','s','lower',1,2.79e-05,NULL,NULL,'[2.79e-05]',NULL);
INSERT INTO "series" VALUES(21,7,'calls','count',NULL,1,4.0,NULL,NULL,'[4]',NULL);
INSERT INTO "series" VALUES(22,8,'time','s','lower',3,NULL,9.0e-06,0.0,NULL,NULL);
INSERT INTO "series" VALUES(23,8,'total_time','s','lower',1,2.7e-05,NULL,NULL,'[2.7e-05]',NULL);
INSERT INTO "series" VALUES(24,8,'calls','count',NULL,1,3.0,NULL,NULL,'[3]',NULL);
INSERT INTO "series" VALUES(25,8,'duration','s','lower',3,9.0e-06,NULL,NULL,'[9e-06,9e-06,9e-06]',NULL);
INSERT INTO "series" VALUES(26,9,'time','s','lower',1,NULL,9.0e-07,NULL,NULL,NULL);
INSERT INTO "series" VALUES(27,9,'total_time','s','lower',1,9.0e-07,NULL,NULL,'[9e-07]',NULL);
INSERT INTO "series" VALUES(28,9,'calls','count',NULL,1,1.0,NULL,NULL,'[1]',NULL);
INSERT INTO "series" VALUES(29,9,'duration','s','lower',1,9.0e-07,NULL,NULL,'[9e-07]',NULL);
INSERT INTO "series" VALUES(30,10,'time','s','lower',1,4.0e-06,NULL,NULL,'[4e-06]',NULL);
INSERT INTO "series" VALUES(31,11,'time','s','lower',1,4.0e-06,NULL,NULL,'[4e-06]',NULL);
INSERT INTO "series" VALUES(32,12,'time','s','lower',1,4.0e-06,NULL,NULL,'[4e-06]',NULL);
INSERT INTO "series" VALUES(33,13,'time','s','lower',1,4.0e-06,NULL,NULL,'[4e-06]',NULL);
INSERT INTO "series" VALUES(34,14,'time','s','lower',1,2.0e-06,NULL,NULL,'[2e-06]',NULL);
INSERT INTO "series" VALUES(35,15,'time','s','lower',1,2.0e-06,NULL,NULL,'[2e-06]',NULL);
INSERT INTO "series" VALUES(36,16,'time','s','lower',1,8.0e-06,NULL,NULL,'[8e-06]',NULL);
INSERT INTO "series" VALUES(37,17,'time','s','lower',1,8.0e-06,NULL,NULL,'[8e-06]',NULL);
INSERT INTO "series" VALUES(38,18,'time','',NULL,1,3.0,NULL,NULL,'[3]',NULL);
INSERT INTO "series" VALUES(39,19,'time','s','lower',1,0.002,NULL,NULL,'[0.002]',NULL);
INSERT INTO "series" VALUES(40,20,'time','s','lower',1,2.00099999999999974067e-03,NULL,NULL,'[0.0020009999999999997]',NULL);
INSERT INTO "series" VALUES(41,21,'time','s','lower',1,0.002,NULL,NULL,'[0.002]',NULL);
INSERT INTO "series" VALUES(42,22,'time','s','lower',1,2.00099999999999974067e-03,NULL,NULL,'[0.0020009999999999997]',NULL);
INSERT INTO "series" VALUES(43,23,'time','s','lower',1,0.002,NULL,NULL,'[0.002]',NULL);
INSERT INTO "series" VALUES(44,24,'time','s','lower',1,2.00099999999999974067e-03,NULL,NULL,'[0.0020009999999999997]',NULL);
INSERT INTO "series" VALUES(45,25,'time','s','lower',1,0.003,NULL,NULL,'[0.003]',NULL);
INSERT INTO "series" VALUES(46,26,'time','s','lower',1,3.00099999999999976149e-03,NULL,NULL,'[0.0030009999999999998]',NULL);
INSERT INTO "series" VALUES(47,27,'time','s','lower',1,0.003,NULL,NULL,'[0.003]',NULL);
INSERT INTO "series" VALUES(48,28,'time','s','lower',1,3.00099999999999976149e-03,NULL,NULL,'[0.0030009999999999998]',NULL);
INSERT INTO "series" VALUES(49,29,'time','s','lower',1,0.003,NULL,NULL,'[0.003]',NULL);
INSERT INTO "series" VALUES(50,30,'time','s','lower',1,3.00099999999999976149e-03,NULL,NULL,'[0.0030009999999999998]',NULL);
INSERT INTO "series" VALUES(51,31,'time','s','lower',3,2.0e-06,NULL,NULL,'[1.8999999999999998e-06,2e-06,2.2e-06]',NULL);
INSERT INTO "series" VALUES(52,31,'cpu_time','s','lower',3,1.0e-06,NULL,NULL,'[9.499999999999999e-07,1e-06,1.1e-06]',NULL);
INSERT INTO "series" VALUES(53,31,'bytes_per_second','B/s','higher',3,512000000.0,NULL,NULL,'[538947368,512000000,465454545]',NULL);
INSERT INTO "series" VALUES(54,31,'misses','',NULL,3,3.0,NULL,NULL,'[3,3,3]',NULL);
INSERT INTO "series" VALUES(55,32,'time','s','lower',3,8.0e-06,NULL,NULL,'[7.499999999999999e-06,8e-06,8.249999999999999e-06]',NULL);
INSERT INTO "series" VALUES(56,32,'cpu_time','s','lower',3,4.0e-06,NULL,NULL,'[3.7499999999999997e-06,4e-06,4.1249999999999995e-06]',NULL);
INSERT INTO "series" VALUES(57,32,'bytes_per_second','B/s','higher',3,512000000.0,NULL,NULL,'[546133333,512000000,496484848]',NULL);
INSERT INTO "series" VALUES(58,32,'misses','',NULL,3,3.0,NULL,NULL,'[3,3,3]',NULL);
CREATE TABLE shard (
    run      INTEGER NOT NULL REFERENCES run ON DELETE CASCADE,
    number   INTEGER NOT NULL,          -- from 1
    attempt  TEXT NOT NULL,             -- tells a copy of this shard from another measuring of it
    command  TEXT,                      -- that began it; NULL if it was merged from elsewhere
    complete INTEGER NOT NULL,
    PRIMARY KEY (run, number)
) WITHOUT ROWID;
INSERT INTO "shard" VALUES(1,1,'5e889d0dbcf84284d476aece1e520f82','bench-run scale.so --variants lean,several,fickle --rounds 4 --explain',1);
INSERT INTO "shard" VALUES(2,1,'5e889d0dbcf84284d476aece1e520f82','bench-run scale.so --variants lean,several,fickle --rounds 4 --explain',1);
INSERT INTO "shard" VALUES(3,1,'5e889d0dbcf84284d476aece1e520f82','bench-run scale.so --variants lean,several,fickle --rounds 4 --explain',1);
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
INSERT INTO "sqlite_sequence" VALUES('run',21);

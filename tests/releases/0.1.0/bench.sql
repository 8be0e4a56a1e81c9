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
INSERT INTO "launch" VALUES(1,'b8293f672df44b597bce46de8e33db19','2026-12-26T12:49:03Z','{"device":"cuda","cpu":"Model CPU","host":"node","system":"Linux","cache":"hot"}');
INSERT INTO "launch" VALUES(2,'524a017554c145944c4d9e10f75fc064','2026-12-26T12:49:03Z','{"gpu":"Fake","cupti_version":"13.99.99","device":"cuda","host":"node"}');
INSERT INTO "launch" VALUES(3,'35962d2970656abf3a259dbcb82ffdb0','2026-12-26T12:49:03Z','{"gpu":"Fake","cupti_version":"13.99.99","device":"cuda","host":"node"}');
INSERT INTO "launch" VALUES(4,'a0daab03a2950fb109ff2772e6ba0964',NULL,'{}');
INSERT INTO "launch" VALUES(5,'4824775c97f7ba893e58459ca6a70a45',NULL,'{}');
INSERT INTO "launch" VALUES(6,'ba7e0c9a0c9d5a572cc891564efb4041',NULL,'{"commit":"c0"}');
INSERT INTO "launch" VALUES(7,'8fb82b8ac8cee07034c0955df3355b0d',NULL,'{"commit":"c1"}');
INSERT INTO "launch" VALUES(8,'f159ae7edbfd6e53d1666ff7b0968318',NULL,'{"commit":"c2"}');
INSERT INTO "launch" VALUES(9,'d3bb62293046633877f883212ce3f034',NULL,'{"commit":"c3"}');
INSERT INTO "launch" VALUES(10,'a014d99b6bdb37615700cd352490cc44',NULL,'{"commit":"c4"}');
INSERT INTO "launch" VALUES(11,'79f4abb8aebdcb5dda12d2459d7c4a41',NULL,'{"commit":"c5"}');
INSERT INTO "launch" VALUES(12,'4ca704f9d1a53acef7dd5bd7f9d608f0',NULL,'{"commit":"c6"}');
INSERT INTO "launch" VALUES(13,'af4355bc579159705677de56df2221e9',NULL,'{"commit":"c7"}');
INSERT INTO "launch" VALUES(14,'1118fc096507e2355b49129dcad515f0',NULL,'{"commit":"c8"}');
INSERT INTO "launch" VALUES(15,'3ba8fe6e9b1dd1b29e2b35680080d10f',NULL,'{"commit":"c9"}');
INSERT INTO "launch" VALUES(16,'fc9a8d6bce609cd095e1dafced06c88a',NULL,'{"commit":"c10"}');
INSERT INTO "launch" VALUES(17,'2fe4c69607606271b0c9deb60c63e5e8',NULL,'{"commit":"c11"}');
INSERT INTO "launch" VALUES(18,'8f2d3ba1fe70cea6011f9be883802836','2026-03-01T14:05:09+00:00','{"host":"node","num_cpus":"8"}');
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
INSERT INTO "result" VALUES(1,1,1,1,'lean','event',1,NULL,NULL,NULL,NULL,'ok',NULL,'{"batch":"8","kernels":"1","kernel.1":"scale(float*)","kernel.1.launches":"1","kernel.1.grid":"64","kernel.1.block":"32x8","kernel.1.registers":"32","kernel.1.shared_bytes":"0","kernel.1.local_bytes":"0","kernel.1.occupancy":"100%"}','["unchecked: there is no reference, check or other side''s output to hold it against"]',1);
INSERT INTO "result" VALUES(2,2,1,1,'several','event',1,NULL,NULL,NULL,NULL,'ok',NULL,'{"batch":"8","kernels":"3","kernel.1":"scale(float*)","kernel.1.launches":"2","kernel.1.grid":"64","kernel.1.block":"32x8","kernel.1.registers":"32","kernel.1.shared_bytes":"0","kernel.1.local_bytes":"0","kernel.1.occupancy":"100%","kernel.2":"memset","kernel.2.launches":"1"}','["unchecked: there is no reference, check or other side''s output to hold it against"]',1);
INSERT INTO "result" VALUES(3,3,1,1,'fickle','event',1,NULL,NULL,NULL,NULL,'ok',NULL,'{"algorithm":"gemm","batch":"8"}','["unchecked: there is no reference, check or other side''s output to hold it against","not explained: its algorithm was another in the untimed pass"]',1);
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
INSERT INTO "run" VALUES(1,'3eb1e6a97f76a4b24f0ad8fed0ce2bda','20503d14aa4dc2e17874d455a75ba5f5','lean','scale.so','2026-12-26T12:49:03Z',NULL,0,'bench-run scale.so --variants lean,several,fickle --rounds 4 --explain',1,0,1,NULL,'e0d02d5ea27a412d512c2e8502ab58fd',1);
INSERT INTO "run" VALUES(2,'d26e4ac614bd0250f83a261a152404c6','20503d14aa4dc2e17874d455a75ba5f5','several','scale.so','2026-12-26T12:49:03Z',NULL,0,'bench-run scale.so --variants lean,several,fickle --rounds 4 --explain',1,0,1,NULL,'e0d02d5ea27a412d512c2e8502ab58fd',1);
INSERT INTO "run" VALUES(3,'cc85b6d69abe4cc77a721ffe9560dd47','20503d14aa4dc2e17874d455a75ba5f5','fickle','scale.so','2026-12-26T12:49:03Z',NULL,0,'bench-run scale.so --variants lean,several,fickle --rounds 4 --explain',1,0,1,NULL,'e0d02d5ea27a412d512c2e8502ab58fd',1);
INSERT INTO "run" VALUES(4,'89e07377e457f7b1bb0fe4c7ecd780f7','20d8ebfb97d34f5d286b6642912e92d3','trace','./train start kernel _Z1kPf 3 5000 copy 64 900','2026-12-26T12:49:03Z',NULL,0,'bench-trace -- ./train start kernel _Z1kPf 3 5000 copy 64 900',0,0,1,NULL,NULL,NULL);
INSERT INTO "run" VALUES(5,'6600ee1150d3cb9be182c0112427592d','32912a91fc9e276f73992b4962538fd8','trace','./train start block 64 kernel _Z1kPf 3 9000 copy 64 900','2026-12-26T12:49:03Z',NULL,0,'bench-trace -- ./train start block 64 kernel _Z1kPf 3 9000 copy 64 900',0,0,1,NULL,NULL,NULL);
INSERT INTO "run" VALUES(6,'f50146c20c4e76b9a3fb2780ba81426f',NULL,'old','sweep.csv','2026-12-26T12:49:03Z',NULL,0,NULL,0,0,1,NULL,NULL,NULL);
INSERT INTO "run" VALUES(7,'f574fa6584dc9523d55dc3182bc7e3fe',NULL,'new','sweep.csv','2026-12-26T12:49:03Z',NULL,0,NULL,0,0,1,NULL,NULL,NULL);
INSERT INTO "run" VALUES(8,'ac3a718ec022064e91ad915dab0105f3',NULL,'bare','bare.csv','2026-12-26T12:49:03Z',NULL,0,NULL,0,0,1,NULL,NULL,NULL);
INSERT INTO "run" VALUES(9,'0453c3cad35cf56b8fd22e2639ac3f05',NULL,'nightly','nightly.csv','2026-12-26T12:49:03Z','c0',0,NULL,0,0,1,NULL,NULL,NULL);
INSERT INTO "run" VALUES(10,'425cdeec519ab6333e2aa5a1498f3a16',NULL,'nightly','nightly.csv','2026-12-26T12:49:03Z','c1',0,NULL,0,0,1,NULL,NULL,NULL);
INSERT INTO "run" VALUES(11,'e9fd7947b6121dc71b431b4d9e296704',NULL,'nightly','nightly.csv','2026-12-26T12:49:03Z','c2',0,NULL,0,0,1,NULL,NULL,NULL);
INSERT INTO "run" VALUES(12,'9a1a9d61621d3b9e8b0e8670b37cf44c',NULL,'nightly','nightly.csv','2026-12-26T12:49:03Z','c3',0,NULL,0,0,1,NULL,NULL,NULL);
INSERT INTO "run" VALUES(13,'5025de6c298fb29eb46f509a1cb80f5b',NULL,'nightly','nightly.csv','2026-12-26T12:49:03Z','c4',0,NULL,0,0,1,NULL,NULL,NULL);
INSERT INTO "run" VALUES(14,'4fa22dde9e104e6e546e21d07ecf0cc0',NULL,'nightly','nightly.csv','2026-12-26T12:49:03Z','c5',0,NULL,0,0,1,NULL,NULL,NULL);
INSERT INTO "run" VALUES(15,'1e6795ddd39ea40764ab822295639781',NULL,'nightly','nightly.csv','2026-12-26T12:49:03Z','c6',0,NULL,0,0,1,NULL,NULL,NULL);
INSERT INTO "run" VALUES(16,'06ac38a097d2e2399fd55028551d92b3',NULL,'nightly','nightly.csv','2026-12-26T12:49:03Z','c7',0,NULL,0,0,1,NULL,NULL,NULL);
INSERT INTO "run" VALUES(17,'bb9d73ca9dd79e0e936a61b871c4650c',NULL,'nightly','nightly.csv','2026-12-26T12:49:03Z','c8',0,NULL,0,0,1,NULL,NULL,NULL);
INSERT INTO "run" VALUES(18,'cdcd21ff7c72039049d57b765f02b0ba',NULL,'nightly','nightly.csv','2026-12-26T12:49:03Z','c9',0,NULL,0,0,1,NULL,NULL,NULL);
INSERT INTO "run" VALUES(19,'ffa8044778ba15dc438eb524a6fc9a30',NULL,'nightly','nightly.csv','2026-12-26T12:49:03Z','c10',0,NULL,0,0,1,NULL,NULL,NULL);
INSERT INTO "run" VALUES(20,'a2aa9003d135d1895a15a196466c0bbd',NULL,'nightly','nightly.csv','2026-12-26T12:49:03Z','c11',0,NULL,0,0,1,NULL,NULL,NULL);
INSERT INTO "run" VALUES(21,'cd7c058bfeba19839ac2af88d4ebc36e',NULL,'gbench','gbench.json','2026-03-01T14:05:09Z',NULL,0,NULL,0,0,1,NULL,NULL,NULL);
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
INSERT INTO "series" VALUES(1,1,'time','s','lower',4,1.1e-05,NULL,NULL,'[1.1e-05,1.1e-05,1.1e-05,1.1e-05]','[0,1,2,3]');
INSERT INTO "series" VALUES(2,1,'enqueue','s','lower',4,1.3625025e-08,NULL,NULL,'[1.737499e-08,1.412502e-08,1.312503e-08,1.262504e-08]','[0,1,2,3]');
INSERT INTO "series" VALUES(3,1,'probed','count',NULL,4,0.0,NULL,NULL,'[0,0,0,0]','[0,1,2,3]');
INSERT INTO "series" VALUES(4,2,'time','s','lower',4,2.0e-05,NULL,NULL,'[2e-05,2e-05,2e-05,2e-05]','[0,1,2,3]');
INSERT INTO "series" VALUES(5,2,'enqueue','s','lower',4,1.2937505e-08,NULL,NULL,'[1.412502e-08,1.775004e-08,1.174999e-08,1.124999e-08]','[0,1,2,3]');
INSERT INTO "series" VALUES(6,3,'time','s','lower',4,3.1e-05,NULL,NULL,'[3.1e-05,3.1e-05,3.1e-05,3.1e-05]','[0,1,2,3]');
INSERT INTO "series" VALUES(7,3,'enqueue','s','lower',4,4.54375050000000039757e-08,NULL,NULL,'[4.587503e-08,5.100003e-08,4.499998e-08,4.474998e-08]','[0,1,2,3]');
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
INSERT INTO "shard" VALUES(1,1,'355fc679014b779ca7d26c44b889c738','bench-run scale.so --variants lean,several,fickle --rounds 4 --explain',1);
INSERT INTO "shard" VALUES(2,1,'355fc679014b779ca7d26c44b889c738','bench-run scale.so --variants lean,several,fickle --rounds 4 --explain',1);
INSERT INTO "shard" VALUES(3,1,'355fc679014b779ca7d26c44b889c738','bench-run scale.so --variants lean,several,fickle --rounds 4 --explain',1);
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

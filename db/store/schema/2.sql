-- Format 2.

-- From bench-run: a hash of the sources, headers and libraries that its job's code was made of.
ALTER TABLE run ADD COLUMN code TEXT;

-- From bench-run: a JSON array of the --threshold options that it was given.
ALTER TABLE run ADD COLUMN thresholds TEXT;

-- The largest error in the outputs: against the reference, or else the first side.
ALTER TABLE result ADD COLUMN max_abs_error REAL;
ALTER TABLE result ADD COLUMN max_rel_error REAL;

-- A JSON array, with the kind of each of `notes`.
ALTER TABLE result ADD COLUMN note_kinds TEXT;

-- Format 1 kept only the sentences.
WITH known (pattern, kind) AS (VALUES
    ('unchecked: there is no reference, *', 'unchecked'),
    ('its outputs were not compared with *: TMPDIR has no room', 'no_room_to_compare'),
    ('the buffer * is not in the first build', 'buffer_added'),
    ('the buffer * is only in the first build', 'buffer_dropped'),
    ('the output * is only in the first build', 'output_dropped'),
    ('the buffer * differs between the builds, so it is not shared', 'buffer_not_shared'),
    ('the buffer * differs between the builds, so their outputs *', 'outputs_not_compared'),
    ('built with CUDA [0-9]*.[0-9]', 'other_toolkit'),
    ('--sync has no effect: *', 'sync_ignored'),
    ('timed by the host''s clock, because * stalled behind the gate: *', 'timer_stalled'),
    ('timed by the host''s clock, because a variant synchronises', 'timer_replaced'),
    ('cycles are counted for kernels only, *', 'kernels_only'),
    ('the GPU was throttled by its power limit', 'power_throttled'),
    ('the GPU was throttled by its temperature', 'heat_throttled'),
    ('the GPU was throttled by its hardware', 'hardware_throttled'),
    ('another process was using the GPU', 'gpu_shared'),
    ('not explained: in the untimed pass, it crashed or hung', 'explain_crashed'),
    ('not explained: in the untimed pass, *', 'explain_failed'),
    ('not explained: its * was another in the untimed pass', 'explain_disagrees'),
    ('its launches were not all timed in one way', 'mixed_timers'),
    ('the values have no unit, *', 'no_unit'))
UPDATE result
SET note_kinds = (SELECT json_group_array(coalesce(
                      (SELECT kind FROM known WHERE note.value GLOB pattern), 'remark'))
                  FROM json_each(notes) AS note)
WHERE json_valid(notes);

-- New columns come last, so that SELECT * keeps the old ones in their places.
DROP VIEW IF EXISTS results;
CREATE VIEW results AS
SELECT run.id AS run, label, name, benchmark, axes, variant, launch.id AS launch, environment,
       status, reason, timer, bytes, flops, items, item_name, attributes, notes, metric, unit,
       better, count, coalesce(median, mean) AS value, note_kinds, max_abs_error, max_rel_error
FROM run
JOIN result ON result.run = run.id
JOIN bench_case ON bench_case.id = result.bench_case
JOIN launch ON launch.id = result.launch
LEFT JOIN series ON series.result = result.id;

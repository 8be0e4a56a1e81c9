#!/usr/bin/env bash
# Measures one sweep as a Slurm job array, and then merges its shards into $BENCH_DB or bench.db.
#
#     slurm-sweep.sh 8 --full --device cuda before=old.so after=new.so
#
# Run it from a folder that the nodes share. It prints the id of the job that merges.
# $SHARD_OPTIONS are sbatch's options for each shard; $SBATCH_PARTITION and the like apply to all.
set -euo pipefail

submit() {
    local shards=$1 folder array options
    shift
    bench-run --list "$@" > /dev/null # a mistake is better found now than after the queue
    read -ra options <<< "${SHARD_OPTIONS---gpus=1 --time=60}"
    folder=$(mktemp -d "sweep-$(date +%Y%m%d-%H%M%S)-XXXX")
    array=$(sbatch --parsable --job-name=bench-shard --array="1-$shards" --requeue \
        --output="$folder/%a.log" --open-mode=append "${options[@]}" \
        "$0" measure "$folder" "$shards" "$@")
    echo "The shards and their logs will be in $folder" >&2
    # afterany, so that one bad node costs only its shard. singleton keeps two sweeps' merges from
    # writing to the database at once, from different nodes.
    sbatch --parsable --job-name=bench-merge --dependency="afterany:${array%%;*},singleton" \
        --output="$folder/merge.log" --time=10 "$0" merge "$folder"
}

has_locks() {
    local empty status=0
    empty=$(mktemp "$1/.locks-XXXXXX") || exit
    bench-db list --db "$empty" > /dev/null 2>&1 || status=$?
    rm "$empty"
    return "$status"
}

# with_database FILE PROGRAM ARGUMENT... runs the program with that file as its --db. Where the file
# cannot be locked, it works on a copy on the node's own disk, which then takes the file's place.
with_database() {
    local file=$1 program=$2 copy=$scratch/database status=0
    shift 2
    trap : TERM INT # Slurm signals the program too, and what that has finished is worth keeping
    if has_locks "$(dirname "$file")"; then
        "$program" --db "$file" "$@"
        return
    fi
    [ ! -e "$file" ] || cp -p "$file" "$copy"
    "$program" --db "$copy" "$@" || status=$?
    if [ -s "$copy" ]; then
        bench-db check --db "$copy" > /dev/null # which undoes any change that was left half made
        cp -p "$copy" "$file.$SLURM_JOB_ID"
        sync "$file.$SLURM_JOB_ID"
        mv "$file.$SLURM_JOB_ID" "$file"
    fi
    return "$status"
}

# With --resume, a task that is preempted and requeued goes on from where it was.
measure() {
    local folder=$1 shards=$2 shard=$SLURM_ARRAY_TASK_ID
    shift 2
    with_database "$folder/$shard.db" bench-run --job "$folder" --shard "$shard/$shards" --resume "$@"
}

merge() {
    local folder=$1
    if ! has_locks "$folder"; then
        cp "$folder"/*.db "$scratch"
        folder=$scratch
    fi
    with_database "$(realpath -m "${BENCH_DB:-bench.db}")" bench-db merge "$folder"/*.db
}

case ${1-} in
    [1-9]*) submit "$@" ;;
    measure | merge)
        scratch=$(mktemp -d)
        trap 'rm -r "$scratch"' EXIT
        "$@"
        ;;
    *)
        echo "Usage: $0 SHARDS [BENCH-RUN ARGUMENT]..." >&2
        exit 2
        ;;
esac

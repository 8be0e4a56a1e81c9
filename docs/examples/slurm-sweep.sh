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

# With --resume, a task that is preempted and requeued goes on from where it was.
measure() {
    local folder=$1 shards=$2 shard=$SLURM_ARRAY_TASK_ID
    shift 2
    exec bench-run --job "$folder" --shard "$shard/$shards" --db "$folder/$shard.db" --resume "$@"
}

case ${1-} in
    [1-9]*) submit "$@" ;;
    measure) measure "${@:2}" ;;
    merge) exec bench-db merge "$2"/*.db ;;
    *)
        echo "Usage: $0 SHARDS [BENCH-RUN ARGUMENT]..." >&2
        exit 2
        ;;
esac

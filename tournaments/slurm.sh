#!/usr/bin/env bash
# Plays a tournament on a Slurm cluster: its shards as a job array, and their merge as a job that
# waits for them. Submitting the same again continues where it was. See docs/researcher/cluster.md.
#
#   slurm.sh FILE SHARDS OUT [SBATCH-OPTION...] [-- RUN-FLAG...]
set -euo pipefail

if (($# < 3)) || ! [[ $2 =~ ^[1-9][0-9]*$ ]]; then
    echo "usage: $0 FILE SHARDS OUT [SBATCH-OPTION...] [-- RUN-FLAG...]" >&2
    exit 2
fi
umatobi=$(command -v "${UMATOBI:-umatobi}") || {
    echo "umatobi is not on PATH; install it, or set UMATOBI to its path" >&2
    exit 2
}
umatobi=$(realpath "$umatobi") file=$(realpath -e "$1") shards=$2 out=$(realpath -m "$3")
shift 3
options=()
while (($#)) && [[ $1 != -- ]]; do
    options+=("$1")
    shift
done
(($#)) && shift
mkdir -p "$out.shards"

# Prints the job's id. The script comes on standard input, and paths only as its arguments.
submit() {
    local id
    id=$(sbatch --parsable --requeue --open-mode=append --chdir="$out.shards" "$@") || return
    echo "${id%%;*}"
}

array=$(submit --job-name=umatobi --array="1-$shards" --output=%a.log "${options[@]}" \
    /dev/stdin "$umatobi" "$file" "$shards" "$@" <<'JOB'
#!/bin/sh
umatobi=$1 file=$2 shards=$3
shift 3
exec "$umatobi" run "$file" --shard "$SLURM_ARRAY_TASK_ID/$shards" --out "$SLURM_ARRAY_TASK_ID" \
    --jobs "${SLURM_CPUS_PER_TASK:-1}" "$@"
JOB
)

# It runs however the shards ended, so that its log names any that is missing or unfinished.
# The last option of a kind wins, so whatever --array or --dependency the user gave for the shards,
# the merge is one task that waits for them.
merge=$(submit --job-name=umatobi-merge --output=merge.log "${options[@]}" --array=1 --dependency="afterany:$array" \
    /dev/stdin "$umatobi" "$shards" "$out" <<'JOB'
#!/bin/sh
exec "$1" merge $(seq "$2") --out "$3" --jobs "${SLURM_CPUS_PER_TASK:-1}"
JOB
)

echo "Submitted the shards as job $array, and their merge as job $merge."
echo "The logs are in $out.shards, and the results will be in $out."

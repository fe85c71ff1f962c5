#!/usr/bin/env bash
# Plays a tournament or grades a class on a Slurm cluster: the shards as a job array, and then a job that
# brings them together. Submitting the same again continues where it was. See docs/researcher/cluster.md.
set -euo pipefail

usage() {
    echo "usage: $0 FILE SHARDS OUT [SBATCH-OPTION...] [-- RUN-FLAG...]" >&2
    echo "       $0 CLASS SHARDS [SBATCH-OPTION...] [-- GRADE-FLAG...]" >&2
    exit 2
}

[[ ${2:-} =~ ^[1-9][0-9]*$ ]] || usage
umatobi=$(command -v "${UMATOBI:-umatobi}") || {
    echo "umatobi is not on PATH; install it, or set UMATOBI to its path" >&2
    exit 2
}
umatobi=$(realpath "$umatobi") input=$(realpath -e "$1") shards=$2
shift 2
if [[ -d $input/.umatobi ]]; then
    # The logs name students, so they stay in the class's folder, which is closed to other users.
    is_class=yes out=$input logs=$input/.umatobi/shards
else
    [[ -f $input && $# -gt 0 ]] || usage
    is_class= out=$(realpath -m "$1")
    logs=$out.shards
    shift
fi
options=()
while (($#)) && [[ $1 != -- ]]; do
    options+=("$1")
    shift
done
(($#)) && shift
if [[ $is_class ]]; then
    play=(class grade "$input" "$@")
    merge=("${play[@]}")
else
    play=(run "$input" "$@")
    mapfile -t folders < <(seq "$shards")
    merge=(merge "${folders[@]}" --out "$out")
fi
mkdir -p "$logs"

# Prints the job's id. The script comes on standard input, and paths only as its arguments.
submit() {
    local id
    id=$(sbatch --parsable --requeue --open-mode=append --chdir="$logs" "$@") || return
    echo "${id%%;*}"
}

array=$(submit --job-name=umatobi --array="1-$shards" --output=%a.log "${options[@]}" \
    /dev/stdin "$shards" "$umatobi" "${play[@]}" <<'JOB'
#!/bin/sh
shards=$1
shift
[ "$2" = class ] || set -- "$@" --out "$SLURM_ARRAY_TASK_ID"
exec "$@" --shard "$SLURM_ARRAY_TASK_ID/$shards" --jobs "${SLURM_CPUS_PER_TASK:-1}"
JOB
)

# It runs however the shards ended: a merge names any that is unfinished, and grading plays what they lack.
# The last option of a kind wins, so whatever --array or --dependency the user gave for the shards,
# this is one task that waits for them.
last=$(submit --job-name=umatobi-merge --output=merge.log "${options[@]}" --array=1 --dependency="afterany:$array" \
    /dev/stdin "$umatobi" "${merge[@]}" <<'JOB'
#!/bin/sh
exec "$@" --jobs "${SLURM_CPUS_PER_TASK:-1}"
JOB
)

echo "Submitted the shards as job $array, and their merge as job $last."
echo "The logs are in $logs, and the results will be in $out."

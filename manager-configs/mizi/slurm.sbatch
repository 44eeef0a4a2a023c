#!/bin/sh
# One shard of a tournament for each task of a Slurm job array. Submit it again to resume.
#   sbatch --array=1-16 slurm.sbatch FILE.toml OUT
#   mizi merge OUT/shard-* --out OUT
# To resume only some tasks, give the original count as a third argument.
#SBATCH --job-name=mizi
#SBATCH --array=1-16
#SBATCH --cpus-per-task=1
#SBATCH --mem=1G
#SBATCH --time=04:00:00
set -eu

exec mizi tournament "$1" --concurrency 1 \
    --shard "$SLURM_ARRAY_TASK_ID/${3:-$SLURM_ARRAY_TASK_COUNT}" --out "$2/shard-$SLURM_ARRAY_TASK_ID"

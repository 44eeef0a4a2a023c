#!/bin/sh
# One run of `mizi learn` over a Slurm job array: task 1 keeps the run, and the others play games for
# it. They may start in any order. Submit it again to resume.
#   sbatch --array=1-4 learn-slurm.sbatch OUT
#SBATCH --job-name=mizi-learn
#SBATCH --array=1-4
#SBATCH --cpus-per-task=8
#SBATCH --mem=2G
#SBATCH --time=04:00:00
set -eu

worker=--worker
[ "$SLURM_ARRAY_TASK_ID" != 1 ] || worker=
# The last quarter of an hour is for annealing.
exec mizi learn --out "$1" --time 225min -j "$SLURM_CPUS_PER_TASK" $worker

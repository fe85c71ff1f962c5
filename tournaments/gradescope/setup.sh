#!/bin/sh
# Gradescope runs this once, as root, to build the autograder's image.
set -eu

apt-get update
apt-get install -y --no-install-recommends build-essential ca-certificates curl default-jdk-headless python3
# Install the rubric's Python packages here, such as python3-numpy.
curl --proto '=https' --fail --silent --show-error --location --output /tmp/rustup.sh https://sh.rustup.rs
sh /tmp/rustup.sh -y --profile minimal
. "$HOME/.cargo/env"

cd /autograder/source
cargo install --locked --path umatobi --target-dir /tmp/umatobi-build
rm -rf /tmp/umatobi-build

# Grades a bot of our own as a submission would be graded. That checks the rubric and the sandbox now,
# and fetches the rubric's crates while there is a network.
mkdir -p /tmp/trial/submission /tmp/trial/results
ln -s /autograder/source /tmp/trial/source
echo 'def choose(turn): return 1' >/tmp/trial/submission/bot.py
AUTOGRADER=/tmp/trial sh run_autograder

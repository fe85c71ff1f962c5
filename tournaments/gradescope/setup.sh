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

# Checks the rubric now, and fetches its crates while there is a network. The bot is our own.
mkdir /tmp/trial
echo 'def choose(turn): return 1' >/tmp/trial/bot.py
umatobi class gradescope /tmp/trial --rubric rubric.toml --no-sandbox

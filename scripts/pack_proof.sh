#!/bin/sh
# Validates the example pack away from the checkout, with wgym installed from a wheel in a fresh environment:
# first as a folder that the settings name, and then as an installed package.
set -eu
cd "$(dirname "$0")/.."
away=$(mktemp -d)
trap 'rm -rf "$away"' EXIT
mkdir "$away/source" "$away/package"
cp -a wgym_desktop apps_setup checkers tasks ui pyproject.toml README.md "$away/source"
cp -a examples/acme examples/pyproject.toml "$away/package"
cd "$away"
unset PYTHONPATH
export WGYM_SETTINGS="$away/settings.toml"

"${PYTHON:-python3}" -m venv env
pip="env/bin/python -m pip --quiet --disable-pip-version-check"
$pip wheel --no-deps --wheel-dir wheels ./source
rm -r source
$pip install wheels/*.whl

echo 'packs = ["package/acme"]' >settings.toml
env/bin/wgym index acme
env/bin/wgym validate acme/editor/raise-limit

: >settings.toml
$pip install ./package
rm -r package
env/bin/wgym index acme | grep "No index has changed"
env/bin/wgym eval --pack acme --agent oracle --trials 1 --out evaluation
env/bin/wgym grade evaluation/*/acme/editor/raise-limit/seed-0

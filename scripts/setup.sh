#!/bin/sh
# Sets up the host's few prerequisites and .venv. With `dev`, also what the tests need.
set -eu
cd "$(dirname "$0")/.."
python=${PYTHON:-python3}
extra=${1:-}

# The sandbox and the installer, then the libraries that Qt's wheel leaves to the system.
packages="bubblewrap mmdebstrap debian-archive-keyring libxcb1
  libdbus-1-3 libegl1 libfontconfig1 libgl1 libglib2.0-0 libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1
  libxcb-shape0 libxkbcommon-x11-0 fonts-dejavu-core"
libraries="--editable ."
if [ "$extra" = dev ]; then
  packages="$packages xvfb xkb-data x11-xkb-utils xcompmgr chromium"
  # The named ones are for OSWorld.
  libraries="--editable .[dev] cssselect formulas loguru pandas rapidfuzz requests tldextract xmltodict"
fi
pip=".venv/bin/python -m pip install --quiet --disable-pip-version-check"
set -f

# What follows is said before any sudo, and in the words of wgym_desktop/sandbox/host_system.py.
release() (
  for file in /etc/os-release /usr/lib/os-release; do
    if [ -r "$file" ]; then . "$file"; break; fi
  done
  for field in "$@"; do eval "printf '%s\n' \"\${$field:-}\""; done
)
system=$(release PRETTY_NAME)
system=${system:-$(uname)}
if release VERSION_CODENAME UBUNTU_CODENAME DEBIAN_CODENAME | grep -qxE 'buster|bullseye|bionic|focal|jammy' &&
  ! bwrap --help 2>/dev/null | grep -q -e --disable-userns; then
  echo "$system is too old for wgym, which needs Python 3.11, bubblewrap 0.8 and Debian 13's keys." \
    "Fix: use Ubuntu 24.04 or later, or Debian 12 or later, if need be in a VM" >&2
  exit 2
fi
# Only a missing python3 can be mended here: it comes with python3-venv.
if [ "$python" != python3 ] || command -v python3 >/dev/null; then
  "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' || {
    echo "wgym needs Python 3.11 or later. Name one with: make PYTHON=python3.12" >&2
    exit 2
  }
fi

updated=
system_packages() {
  if ! release ID ID_LIKE | grep -qwE 'debian|ubuntu'; then
    echo "$system is not supported. Use Debian or Ubuntu, if need be in a VM," \
      "or install its equivalents of these Debian packages: $*"
    return
  fi
  # Provided names count too: libglib2.0-0 is libglib2.0-0t64 on newer releases.
  present=$(dpkg-query --show --showformat='${db:Status-Status} ${Package}, ${Provides}\n' |
    sed -n 's/^installed //p' | tr ',' '\n' | awk '{print $1}')
  missing=
  for package in "$@"; do
    echo "$present" | grep -qxF "$package" || missing="$missing $package"
  done
  [ -n "$missing" ] || return 0
  sudo=
  [ "$(id -u)" = 0 ] || sudo=sudo
  echo "wgym needs these system packages, and will now install them with ${sudo:+sudo }apt-get:"
  echo " $missing"
  if [ -z "$updated" ]; then
    echo "The applications themselves go into a private folder, without root rights."
    # One broken third-party source fails the update, and need not stop the install.
    $sudo apt-get update -qq || true
    updated=yes
  fi
  $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
}

"$python" -c 'import ensurepip' 2>/dev/null || system_packages python3-venv ca-certificates

stamp=.venv/.ready$extra
if [ -e "$stamp" ] && [ -z "$(find pyproject.toml scripts/setup.sh -newer "$stamp")" ]; then
  system_packages $packages
else
  echo "Installing wgym and its Python libraries into .venv"
  "$python" -m venv .venv
  install=$pip
  # uv saves a minute on the tests' libraries, but would pass over an index that is set for pip.
  if [ "$extra" = dev ] && ! .venv/bin/python -m pip config list | grep -q '\.index-url='; then
    $pip uv
    install=".venv/bin/uv pip install --quiet --python .venv"
  fi
  # Python's packages and the system's are installed side by side.
  $install $libraries &
  trap 'kill $! 2>/dev/null' EXIT
  trap 'exit 130' INT TERM
  system_packages $packages
  wait $!
  trap - EXIT
  # The tests use OSWorld's own table metrics and one of its agents. All that it requires is gigabytes.
  [ "$extra" != dev ] || $install --no-deps desktop-env==1.0.2
  touch .venv/.ready "$stamp"
fi

# Quiet when all is well. Otherwise it names the fix, and on Ubuntu 24.04 offers the AppArmor profile.
.venv/bin/wgym doctor --offline </dev/null >/dev/null 2>&1 || .venv/bin/wgym doctor --offline

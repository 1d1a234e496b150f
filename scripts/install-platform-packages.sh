#!/usr/bin/env bash
# Installs what `npm run test:platforms` needs, on x86-64 Debian or Ubuntu: Debian's packages, and conda-forge's under
# $PLATFORMS_DIR.
set -euo pipefail
source "$(dirname "$0")/lib/apt.sh"
dir=${PLATFORMS_DIR:-${TMPDIR:-/tmp}/perch-platforms}

# program:package
needs=(wine:wine qemu-aarch64:qemu-user mcs:mono-mcs kitty:kitty)
needs+=(Xvfb:xvfb openbox:openbox xdotool:xdotool tmux:tmux git:git ip:iproute2 jq:jq rg:ripgrep pgrep:procps)
# Those that bring no program of their own.
libraries=(wine64 libgl1-mesa-dri libmono-system-windows-forms4.0-cil)

missing=()
for need in "${needs[@]}"; do
  command -v "${need%%:*}" >/dev/null || missing+=("${need#*:}")
done
for library in "${libraries[@]}"; do
  dpkg -s "$library" >/dev/null 2>&1 || missing+=("$library")
done
apt_install "${missing[@]}"

# FOLDER PLATFORM PACKAGE. A folder whose install broke off, or that holds another package, is made anew.
conda_install() {
  local prefix=$dir/$1
  [ "$(cat "$prefix/.installed" 2>/dev/null)" != "$3" ] || return 0
  if ! command -v micromamba >/dev/null; then
    echo "micromamba is missing: https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html" >&2
    exit 1
  fi
  rm -rf "$prefix"
  micromamba create --yes --root-prefix "$dir/.mamba" --prefix "$prefix" \
    --override-channels --channel conda-forge --platform "$2" "$3" >/dev/null
  echo "$3" >"$prefix/.installed"
}

conda_install node-oldest linux-64 'nodejs=20.1'
conda_install node-newest linux-64 'nodejs=26'
conda_install node-windows win-64 'nodejs=20.20'
conda_install powershell linux-64 'powershell=7'
conda_install zellij linux-64 'zellij=0.43'

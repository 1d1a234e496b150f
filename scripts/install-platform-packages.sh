#!/usr/bin/env bash
# Installs what `npm run test:platforms` needs, on x86-64 Debian or Ubuntu: Debian's packages, and under $PLATFORMS_DIR
# conda-forge's and those for another processor.
set -euo pipefail
source "$(dirname "$0")/lib/apt.sh"
dir=${PLATFORMS_DIR:-${TMPDIR:-/tmp}/perch-platforms}

# program:package
needs=(wine:wine qemu-aarch64:qemu-user mcs:mono-mcs kitty:kitty)
needs+=(Xvfb:xvfb openbox:openbox xdotool:xdotool tmux:tmux git:git ip:iproute2 jq:jq rg:ripgrep pgrep:procps)
needs+=(xterm:xterm xprop:x11-utils)
# Those that bring no program of their own.
libraries=(debian-archive-keyring wine64 libgl1-mesa-dri libmono-system-windows-forms4.0-cil)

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
  mkdir -p "$dir/.home"
  # It lists each prefix in ~/.conda, and keeps files in ~/.cache.
  HOME=$dir/.home XDG_CACHE_HOME=$dir/.home micromamba create --yes --root-prefix "$dir/.mamba" --prefix "$prefix" \
    --override-channels --channel conda-forge --platform "$2" "$3" >/dev/null
  echo "$3" >"$prefix/.installed"
}

# FOLDER RELEASE ARCHITECTURE PACKAGE: unpacks it and its dependencies, with an apt state of its own. No script of theirs runs.
debian_unpack() {
  local prefix=$dir/$1 state=$dir/$1/.apt deb
  [ "$(cat "$prefix/.installed" 2>/dev/null)" != "$*" ] || return 0
  rm -rf "$prefix"
  mkdir -p "$state"/{lists/partial,archives/partial,none}
  touch "$state/status"
  echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] http://deb.debian.org/debian $2 main" >"$state/sources.list"
  # The system's settings stay, for its proxy. Its hooks go, since they change its own caches.
  cat >"$state/apt.conf" <<EOF
#clear APT::Update;
#clear APT::Architectures;
APT { Architecture "$3"; Architectures { "$3"; }; };
Dir { State "$state"; State::status "$state/status"; Cache "$state"; Log "$state"; };
Dir::Etc { SourceList "$state/sources.list"; SourceParts "$state/none"; PreferencesParts "$state/none"; };
EOF
  apt-get -qq -c "$state/apt.conf" update --error-on=any
  apt-get -qq -c "$state/apt.conf" install --yes --download-only --no-install-recommends "$4"
  for deb in "$state"/archives/*.deb; do dpkg-deb --extract "$deb" "$prefix"; done
  # Programs name their loader by this link, which belongs to no dependency.
  ln -s usr/lib "$prefix/lib"
  rm -rf "$state"
  echo "$*" >"$prefix/.installed"
}

debian_unpack node-arm64 trixie arm64 nodejs
conda_install node-oldest linux-64 'nodejs=20.1'
conda_install node-newest linux-64 'nodejs=26'
conda_install node-windows win-64 'nodejs=20.20'
conda_install powershell linux-64 'powershell=7'
conda_install powershell-windows win-64 'powershell=7.5'
# Under the name that perch starts. Windows PowerShell 5.1 itself comes only with Windows.
ln -f "$dir"/powershell-windows/powershell/{pwsh,powershell}.exe
conda_install zellij linux-64 'zellij=0.43'
conda_install actionlint linux-64 'actionlint=1.7'

# npm installs this dependency of perch only on Windows.
koffi=@koromix/koffi-win32-x64
koffi+=@$(jq -r --arg name $koffi '.optionalDependencies[$name]' "$(dirname "$0")/../package.json")
if [ "$(cat "$dir/koffi/.installed" 2>/dev/null)" != "$koffi" ]; then
  npm install --prefix "$dir/koffi" --cache "$dir/.npm" --force --ignore-scripts --no-audit --no-fund --loglevel=error "$koffi"
  echo "$koffi" >"$dir/koffi/.installed"
fi

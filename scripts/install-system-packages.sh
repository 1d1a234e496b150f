#!/usr/bin/env bash
# Installs the programs that `npm run test:system` needs, on Debian or Ubuntu.
set -euo pipefail
source "$(dirname "$0")/lib/apt.sh"

# program:package
needs=(chromium:chromium git:git tmux:tmux zsh:zsh fish:fish)
needs+=(Xvfb:xvfb dbus-daemon:dbus dunst:dunst notify-send:libnotify-bin gdbus:libglib2.0-bin)
needs+=(openbox:openbox xterm:xterm xdotool:xdotool xprintidle:xprintidle pgrep:procps lsof:lsof bindfs:bindfs zstd:zstd)
needs+=(gjs:gjs xcompmgr:xcompmgr xfce4-panel:xfce4-panel import:imagemagick desktop-file-validate:desktop-file-utils)

missing=()
for need in "${needs[@]}"; do
  command -v "${need%%:*}" >/dev/null || missing+=("${need#*:}")
done
for typelib in Gtk-3.0:gir1.2-gtk-3.0 AyatanaAppIndicator3-0.1:gir1.2-ayatanaappindicator3-0.1; do
  find /usr/lib* -maxdepth 3 -name "${typelib%%:*}.typelib" 2>/dev/null | grep . >/dev/null || missing+=("${typelib#*:}")
done
apt_install "${missing[@]}"

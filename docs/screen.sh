#!/usr/bin/env bash
# Makes docs/screen.png from `tfsift demo`. Needs Go, tmux, freeze, resvg and the DejaVu Sans Mono font.
set -euo pipefail
cd "$(dirname "$0")/.."
export LC_ALL=C.UTF-8
background='#1a1b20'
work=$(mktemp -d)
terminal() { tmux -S "$work/socket" -f /dev/null -u "$@"; }
trap 'terminal kill-server; rm -rf "$work"' EXIT

await() {
  for _ in $(seq 100); do
    terminal capture-pane -p | grep -qF "$1" && return
    sleep 0.2
  done
  echo "the screen never showed: $1" >&2
  return 1
}

go build -o "$work/tfsift" .
terminal start-server \; set -g status off \; set -g window-style "bg=$background" \; \
  new-session -d -x 150 -y 41 "$work/tfsift demo"
await 'left to decide'
# Accept the edits, keep the incident's firewall rule, and go back to the conflict.
terminal send-keys ] a i g j
await '1 ignored'
sleep 0.5
terminal capture-pane -p -e -N >"$work/screen.ansi"
freeze --language ansi --background "$background" --padding 16 --border.radius 8 --line-height 1.25 \
  --font.family 'DejaVu Sans Mono' --output "$work/screen.svg" <"$work/screen.ansi" >/dev/null
resvg "$work/screen.svg" docs/screen.png

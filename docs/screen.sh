#!/usr/bin/env bash
# Makes docs/screen.svg from `tfsift demo`. Needs Go and tmux.
set -euo pipefail
cd "$(dirname "$0")/.."
export LC_ALL=C.UTF-8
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
terminal start-server \; set -g status off \; set -g window-style bg=black \; \
  new-session -d -x 120 -y 41 "$work/tfsift demo"
await 'abca613'
# Keep the incident's firewall rule, and stop on the log group's retention.
terminal send-keys / ssh Enter i / C-u 365 Enter
await '/ 365'
terminal send-keys Escape
await 'keeps ingress'
sleep 0.5
terminal capture-pane -p -e -N | go run ./internal/tools/picture >docs/screen.svg

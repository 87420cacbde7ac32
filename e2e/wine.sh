#!/usr/bin/env bash
# Runs the Windows build's tests under Wine, which it installs on Debian.
#
#   e2e/wine.sh                          the language's tests
#   e2e/wine.sh ./tools/files -run Copy  any others: the arguments are go test's
#
# Wine 8 makes no links or junctions, and has no PowerShell, access lists or Git.
# AX_E2E_CACHE changes where Wine's drive is kept.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/install.sh"
cd "$(dirname "${BASH_SOURCE[0]}")/.."

cache=$cache/wine
export WINEPREFIX=$cache/prefix WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe=' LC_ALL=C.UTF-8
unset DISPLAY WAYLAND_DISPLAY

make_drive() {
  local windows=$WINEPREFIX/drive_c/windows
  wineboot --init
  wine winecfg -v win10
  cp /usr/share/fonts/truetype/nanum/NanumGothic*.ttf "$windows/Fonts"
  # Go does not start without ProcessPrng, which Wine 8 has only under its older name.
  if [[ ! -e $windows/system32/bcryptprimitives.dll ]]; then
    printf 'LIBRARY bcryptprimitives\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >"$cache/random.def"
    x86_64-w64-mingw32-ld --shared --entry 0 -o "$windows/system32/bcryptprimitives.dll" "$cache/random.def"
  fi
  touch "$cache/ready"
}

# Wine 8 lacks Windows 10's way to delete a file, and says so in words that Go does not expect.
# Each test program gets a file that switches Go to the older way.
write_overlay() {
  local folder name entries=()
  while read -r name folder; do
    cat >"$cache/$name.go" <<GO
package $name
import _ "unsafe"
//go:linkname olderDelete internal/syscall/windows.TestDeleteatFallback
var olderDelete bool
func init() { olderDelete = true }
GO
    entries+=("\"$folder/wine_test.go\": \"$cache/$name.go\"")
  done < <(GOOS=windows go list -e -find -f '{{if or .TestGoFiles .XTestGoFiles}}{{.Name}}_test {{.Dir}}{{end}}' ./...)
  (IFS=, && echo "{\"Replace\": {${entries[*]}}}") >"$cache/overlay.json"
}

wine_test() {
  # A pipeline that calls itself without end uses up Wine's descriptors before it reaches ax's limit.
  GOOS=windows GOARCH=amd64 go test -exec wine -overlay "$cache/overlay.json" -ldflags '-s -checklinkname=0' \
    -vet=off -short -timeout 5m -skip 'TestLimits/f.*(cat|wait)' "$@"
}

apt_install wine wine64 binutils-mingw-w64-x86-64 fonts-nanum
mkdir -p "$WINEPREFIX"
trap 'wineserver --kill || true' EXIT
# Started apart from the tests, as Wine's services would hold their output open.
wineserver --persistent >/dev/null 2>&1 || true
if [[ -e $cache/ready ]]; then wineboot; else make_drive; fi </dev/null >"$cache/boot.log" 2>&1
write_overlay

if (($# > 0)); then
  wine_test "$@"
else
  wine_test ./dsl ./dsl/expression ./dsl/script ./internal/journal ./internal/local ./internal/shell ./internal/shell/process
  wine_test ./cmd/ax -run 'TestScripts/^(examples|failures|flow|handlers|inputs|items|playbooks|undo|waiting)$'
fi

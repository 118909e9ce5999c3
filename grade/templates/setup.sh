#!/bin/sh
# Gradescope runs this once, as it builds the autograder's image.
set -eu
cd "$(dirname "$0")"
[ -d malloclab ] || cd /autograder/source

export DEBIAN_FRONTEND=noninteractive
links() {
    printf '#include <stdio.h>\nint main(void) { return 0; }\n' |
        ${CC:-cc} "$@" -x c -o probe - 2>/dev/null && rm probe
}

if ! command -v make >/dev/null || ! links; then
    apt-get update
    apt-get install -y gcc make libc6-dev
fi

# Many files for the classic lab work only as 32-bit.
if [ "$(uname -m)" = x86_64 ] && ! links -m32; then
    { apt-get update && apt-get install -y gcc-multilib; } ||
        echo "gcc-multilib is missing, so no submission will be tried as 32-bit" >&2
fi

make -C malloclab

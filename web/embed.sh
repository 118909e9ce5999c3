#!/bin/sh
# embed.sh PAGE: prints the page as the numbers of a C array. A line "@include FILE" stands for
# that file of web/. The scripts become one module, so their imports are dropped.
set -eu

expand() {
    while IFS= read -r line; do
        case $line in
        "@include "*) sed '/^import .*;$/d; /^import /,/;$/d; s/^export //' "web/${line#@include }" ;;
        *) printf '%s\n' "$line" ;;
        esac
    done <"$1"
}

page=$(expand "$1")
printf '%s\n' "$page" | od -An -v -tu1 | sed 's/[0-9][0-9]*/&,/g'

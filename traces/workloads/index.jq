# Groups the lines by their first word, and sums up each group.
[inputs | split(" ") | {head: .[0], words: .[1:]}]
| group_by(.head)
| map({key: .[0].head, value: {lines: length, words: (map(.words[]) | unique | join(","))}})
| from_entries

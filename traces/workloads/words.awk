# Prints `lines` lines of made-up words, a few of them common and most of them rare.
function below(bound) {
    state = (state * 16807 + 11) % 2147483647
    return state % bound
}
function word(rank, text) {
    for (rank += 12; rank > 0; rank = int(rank / 12))
        text = text syllables[rank % 12 + 1]
    return text
}
BEGIN {
    split("ka lo mi ne su tra vor el an dish pu ren", syllables)
    while (lines-- > 0) {
        line = word(below(40))
        for (n = below(14); n >= 0; n--)
            line = line " " word(below(2 ^ (2 + below(12))))
        print line
    }
}

# Makes a man page. Reads `mlab --help`, for the commands' summaries, and then a command's --help.

function escaped(text) {
    gsub(/\\/, "\\e", text)
    gsub(/-/, "\\-", text)
    gsub(/'/, "\\(aq", text)
    return "\\&" text
}

function begin_section(title) {
    if (verbatim)
        print ".fi"
    print ".SH " title
    verbatim = title == "SYNOPSIS" || title == "EXAMPLES"
    if (verbatim)
        print ".nf"
    section = title
}

BEGIN {
    summaries["mdriver"] = "check, time and score memory allocators on traces"
    summaries["mlab"] = "the malloc lab's companion: traces, grading, models and more"
}

NR == FNR {
    if ($0 ~ /^  [a-z]+  /) {
        key = "mlab-" $1
        sub(/^ *[a-z]+ +/, "")
        summaries[key] = $0
    }
    next
}

FNR == 1 {
    print ".TH " toupper(name) " 1 \"\" \"malloclab " version "\""
    begin_section("NAME")
    print name " \\- " summaries[name]
    begin_section("SYNOPSIS")
    sub(/^Usage: /, "")
}

/^[A-Z][a-z]*:$/ {
    begin_section(toupper(substr($0, 1, length($0) - 1)))
    next
}

/^$/ {
    if (section == "SYNOPSIS")
        begin_section("DESCRIPTION")
    else if (section == "DESCRIPTION")
        print ".PP"
    next
}

# An entry of a list: a term, two spaces or more, and its meaning.
!verbatim && /^  [^ ]/ && match(substr($0, 3), /  +/) {
    print ".TP\n\\fB" escaped(substr($0, 3, RSTART - 1)) "\\fR"
    print escaped(substr($0, RSTART + RLENGTH + 2))
    next
}

{
    sub(/^ +/, "")
    print escaped($0)
}

END {
    begin_section("EXIT STATUS")
    print "0 if all is well, 1 if an allocator failed or time ran out, 2 for bad usage or input."
    print "A command that runs a program of yours ends as that program did."
    begin_section("SEE ALSO")
    print (name == "mlab" ? "" : "\\fBmlab\\fR(1), ") (name == "mdriver" ? "" : "\\fBmdriver\\fR(1), ") \
        "and the manual in lib/malloclab/docs."
}

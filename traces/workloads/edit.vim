" Edits every line, sorts, undoes it all and starts again.
%s/\<\(\w\)\(\w*\)/\u\1\2/g
g/Ka/normal! yyp
sort u
undo 0
%s/ \+/\r/g
sort
quit!

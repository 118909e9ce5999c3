# Lists the lines on which each word stands, and then groups the anagrams.
my (%lines, %anagrams);
while (<>) {
    push @{ $lines{$_} }, $. for split;
}
for my $word (sort keys %lines) {
    print "$word: ", join(", ", @{ delete $lines{$word} }), "\n";
    $anagrams{ join "", sort split //, $word } .= " $word";
}
print "$_:$anagrams{$_}\n" for sort keys %anagrams;

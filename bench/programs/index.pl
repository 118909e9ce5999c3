# Builds lines of words, indexes them in nested hashes, and joins the result; three times over.
use strict;
use warnings;

for my $seed (0 .. 2) {
    my (%index, $report);
    for my $i (1 .. $ARGV[0] * 160) {
        my $line = join ' ', map { 'w' . ($i * $_ + $seed) % 20011 } 1 .. $i % 13;
        push @{ $index{$_}{ $i % 5 } }, "$i:$line" for split ' ', $line;
    }
    $report .= "$_=" . join(',', sort keys %{ $index{$_} }) . "\n" for sort keys %index;
    print length($report), ' ', unpack('%32C*', $report), "\n";
}

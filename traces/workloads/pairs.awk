# Lists the words that follow each word.
{ for (i = 1; i < NF; i++) after[$i] = after[$i] " " $(i + 1) }
END { for (word in after) print word ":" after[word] }
